// Bakes a scene's shapes into flat arrays and a two-level BVH. The top level (TLAS) holds spheres,
// instances, and the triangles of meshes that are not instanced. Each instanced mesh has a bottom
// level (BLAS) of its own.
#pragma once

#include <span>

#include "lambent/bake/array.hpp"
#include "lambent/bake/bvh/build_plan.hpp"
#include "lambent/kernel/bvh/geometry.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent::bake {

/// Maps the scene's coordinates to the kernel's, whose origin is near the shapes so that floats
/// keep their precision.
struct WorldOrigin {
  Vec3d position{};

  Vec3 operator()(Vec3d scene_point) const { return to_float(scene_point - position); }
};

/// Where one of the scene's instances went.
struct Placement {
  uint32_t shape;  ///< `no_index` if it was left out.
  /// Index of its `InstanceRecord`, or `no_index` if its triangles were copied into the TLAS.
  uint32_t instance = kernel::no_index;
};

/// A mesh in its own space, with a BLAS.
struct Blas {
  uint32_t shape;
  Bounds bounds;
  uint32_t root;
  uint32_t first_slice = 0, slices = 1;  ///< In the array of roots, if it deforms.
};

/// How a face coincides with others. Twins are two faces or patches that lie back to back.
struct Repeat {
  uint32_t is_dropped : 1 = 0;     ///< A duplicate, left out of its BVH.
  uint32_t is_exact_twin : 1 = 0;  ///< Its twin has the same three vertices.
  uint32_t is_twin : 1 = 0;        ///< Its patch has a twin.
  uint32_t is_doubled : 1 = 0;     ///< Its patch contains both sides of one surface.
  uint32_t is_backed : 1 = 0;      ///< Every face of its patch is a twin of either kind.
  uint32_t twin_face : 27 = 0;     ///< For either kind of twin, a face of that back.
};

struct Geometry {
  kernel::GeometryArrays<BulkArray> arrays;
  WorldOrigin origin;
  WorldBounds bounds;  ///< Of the scene as it was first baked.
  std::vector<Placement> placements;
  uint32_t first_sphere_shape = 0;
  kernel::Features features = 0;
  std::vector<std::optional<Blas>> blas;  ///< By mesh.
  std::vector<Repeat> repeats;            ///< By face.
  /// By shape, the flags of `kernel::Traits` that its material gives it. Empty until they are set.
  std::vector<uint32_t> flags;
  std::vector<kernel::ShadingGroup> shading_groups;  ///< Likewise.

  Builder builder{};  ///< Of the largest BVH.
  double bake_seconds = 0;
  double bvh_seconds = 0;  ///< The part of that which the largest BVH took.
  uint64_t revision = 0;   ///< Counts the edits to the arrays since they were baked.

  struct Counts {
    uint32_t nodes, primitives;
  };
  /// For movable geometry, the leading part of the arrays that `move_objects` keeps: the BLASes.
  std::optional<Counts> unmoving;

  /// The `kernel::Traits` flags of a face: those of its shape, and whether it is a twin.
  uint32_t flags_of_face(uint32_t face) const;
};

kernel::Affine to_affine(const Transform& transform);
/// The transform from an instance's object space to the kernel's world.
Transform to_world(const Instance& instance, const Geometry& geometry);

/// One level of BVH is faster than two, so repeated meshes are copied until the copies come to
/// this many triangles. A mesh that is used once is never an instance.
inline constexpr uint64_t default_copy_budget = 1 << 18;
/// No point may be further than this from the middle of the scene.
inline constexpr double coordinate_limit = 1e12;

/// Call `tag_primitives` next, to set the primitives' flags. Triangles with no area are left out,
/// and so are needless copies of triangles and instances.
Geometry bake_geometry(const Scene& scene, const BuildContext& context = {},
                       uint64_t copy_budget = default_copy_budget);

/// Gives every mesh a BLAS, which is slower to trace but lets objects move. Nothing is blurred. The
/// TLAS is empty until `move_objects` is called.
Geometry bake_movable_geometry(const Scene& scene);
/// Puts instances and spheres where the scene has them now, and rebuilds only the TLAS. Instances
/// that are squashed flat are left out.
void move_objects(const Scene& scene, Geometry& geometry);

/// Copies what traversal must know about materials into the primitives, which needs no new BVH.
/// Returns whether anything changed.
bool tag_primitives(Geometry& geometry, std::span<const Material> materials);

}  // namespace lambent::bake
