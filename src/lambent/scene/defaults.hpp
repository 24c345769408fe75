// The choices that are made for a scene that leaves them open. Those that need rays are in
// render/complete.hpp.
#pragma once

#include "lambent/scene/framing.hpp"

namespace lambent {

/// The size in the settings, or else 1024 on the longer side in the first camera's proportions.
Size frame_size(const Scene& scene);

/// Whether the scene brings both its own view and its own light.
bool is_finished(const Scene& scene);

/// A model is framed tightly, and any other scene by its bounds.
inline Framing usual_framing(const Scene& scene) {
  return scene.is_model ? Framing::tight : Framing::sphere;
}

/// In a model, the camera as no size in the settings crops it. Any other scene keeps its height.
Camera fitted_to_picture(const Camera& camera, const Scene& scene);

/// The scene's first camera, fitted to the picture. If there is none, a three-quarter view that
/// frames the scene.
Camera default_camera(const Scene& scene, std::optional<double> fov = {},
                      std::optional<Framing> how = {});

/// Whether it is a model with single-sided walls, which might keep light out. Lamps and solids
/// count as walls only under an environment that gives light.
bool needs_cutaway(const Scene& scene);

/// Whether it is a model that shows only unlit materials, as many scans do.
bool is_unlit_model(const Scene& scene);

/// `chosen`, unless that is automatic. Then it is plain sRGB for a model that is shown unlit. It is
/// Neutral for one in the studio, the sky or a plain colour, whose brightness is known, and AgX for
/// lights and maps, whose range is not.
ToneMap resolve_tone_map(ToneMap chosen, bool is_model, bool is_unlit,
                         const Environment& environment);

}  // namespace lambent
