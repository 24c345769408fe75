// What a bare model needs in order to be a picture.
#pragma once

#include "lambent/scene/scene.hpp"

namespace lambent {

/// The size in the settings, or else 1024 on the longer side in the first camera's proportions.
Size frame_size(const Scene& scene);

/// The camera, moved but not turned, so that it just holds `bounds`.
Camera framing(Camera camera, const WorldBounds& bounds, Size size);

/// A view from the front, the right and above that just holds `bounds`.
Camera framing_camera(const WorldBounds& bounds, Size size, double fov);

/// Whether the scene brings both its own view and its own light.
bool is_finished(const Scene& scene);

/// Gives an unfinished scene a camera and the studio, unless it has a camera or environment.
void complete(Scene& scene, std::optional<double> fov = {});

}  // namespace lambent
