// Where a scene's shapes really are, and putting them somewhere else.
#pragma once

#include "lambent/scene/scene.hpp"

namespace lambent {

/// Like `Scene::bounds`, but from the faces' vertices. Only where that would take seconds, with
/// thousands of turned copies of large meshes, may it be loose.
WorldBounds tight_bounds(const Scene& scene);

/// A point becomes `point * scale + offset`.
struct Normalization {
  double scale = 1;
  Vec3d offset{0, 0, 0};
};

/// Fits the shapes into the cube from -0.5 to 0.5, about its middle. Cameras, lights and media go
/// with them, so that the scene looks as it did.
Normalization normalize_to_unit_cube(Scene& scene);

}  // namespace lambent
