// The parts of a baked geometry that say how its shapes move: keys for blur, displacements for
// flow.
#pragma once

#include "lambent/bake/bvh/primitive_list.hpp"
#include "lambent/bake/geometry.hpp"

namespace lambent::bake {

inline bool is_blurred(const Instance& instance, const Scene& scene) {
  return is_blurred(instance.motion) || is_blurred(scene.meshes[instance.mesh].motion);
}

/// Adds the keys of a deforming mesh, whose shape and faces are there already. Returns its
/// primitives for each slice of time.
std::vector<PrimitiveList> add_deformation(const Mesh& mesh, uint32_t shape, Geometry& geometry);

/// Call it when all shapes are placed.
void add_displacements(const Scene& scene, Geometry& geometry);

}  // namespace lambent::bake
