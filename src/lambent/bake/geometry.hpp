// Shapes to trees and flat arrays.
#pragma once

#include <span>

#include "lambent/bake/array.hpp"
#include "lambent/kernel/geometry/geometry.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent::bake {

/// The kernel's world is the scene's, moved so that the shapes are near its origin.
struct WorldOrigin {
  Vec3d position{};

  Vec3 operator()(Vec3d scene_point) const { return to_float(scene_point - position); }
};

/// Where one of the scene's instances went.
struct Placement {
  uint32_t shape;
  /// Its record, or none if its triangles were copied into the world's tree.
  uint32_t instance = kernel::no_index;
};

struct Geometry {
  kernel::GeometryArrays<Array> arrays;
  WorldOrigin origin;
  std::vector<Placement> placements;
  uint32_t first_sphere_shape = 0;
  kernel::Features features = 0;
};

/// One level of tree is faster than two, so repeated meshes are copied until the copies come to
/// this many triangles. A mesh that is used once is never an instance.
inline constexpr uint64_t default_copy_budget = 1 << 18;
/// No point may be further than this from the middle of the scene.
inline constexpr double coordinate_limit = 1e12;

/// Leaves the primitives' flags to `tag_primitives`. Triangles with no area are left out.
Geometry bake_geometry(const Scene& scene, uint64_t copy_budget = default_copy_budget);

/// Copies what traversal must know about materials into the primitives, which needs no new tree.
/// Returns whether anything changed.
bool tag_primitives(Geometry& geometry, std::span<const Material> materials);

}  // namespace lambent::bake
