// Exact bounds of a scene, and normalizing it to the unit cube.
#pragma once

#include "lambent/scene/scene.hpp"

namespace lambent {

/// False for a point, a line, and a sliver whose area is only rounding error.
inline bool has_visible_area(const std::array<Vec3d, 3>& corners) {
  constexpr double least_height_per_length = 1e-5;
  const Vec3d u = corners[1] - corners[0];
  const Vec3d v = corners[2] - corners[0];
  const double longest = max(length_squared(u), length_squared(v));
  return length_squared(cross(u, v)) > square(least_height_per_length * longest);
}

/// How far a point of a cloud reaches in the world. It is 0 for a mesh of triangles.
inline double placed_point_radius(const Mesh& mesh, const Transform& transform) {
  return mesh.point_radius * transform.largest_scale();
}

/// Like `Scene::bounds`, but from the vertices of the faces that have an area. It is loose only
/// where that would take seconds, as with thousands of rotated instances of large meshes.
WorldBounds tight_bounds(const Scene& scene);
/// The same, with the faces that have no area too.
WorldBounds vertex_bounds(const Scene& scene);

/// The distance from a point to the furthest corner of a box, or 0 if that is empty.
inline double farthest_corner(const WorldBounds& box, Vec3d point) {
  return box.empty() ? 0 : length(max(abs(box.low - point), abs(box.high - point)));
}
/// How far the faces that have an area reach from a point. It is loose where `tight_bounds` is.
double reach_from(const Scene& scene, Vec3d point);

/// A point becomes `point * scale + offset`.
struct Normalization {
  double scale = 1;
  Vec3d offset{0, 0, 0};
};

/// Moves and scales the scene so that `bounds` fit the cube from -0.5 to 0.5, about its middle.
/// Cameras, lights and media go with the shapes, so that the scene looks as it did.
Normalization fit_to_unit_cube(Scene& scene, const WorldBounds& bounds);

/// The same for the scene's tight bounds.
inline Normalization normalize_to_unit_cube(Scene& scene) {
  return fit_to_unit_cube(scene, tight_bounds(scene));
}

}  // namespace lambent
