#include "lambent/scene/scene.hpp"

#include <algorithm>

namespace lambent {

WorldBounds Scene::bounds() const {
  std::vector<WorldBounds> mesh_bounds;
  for (const Mesh& mesh : meshes) {
    const Bounds box = mesh.bounds();
    mesh_bounds.push_back({to_double(box.low), to_double(box.high)});
  }
  WorldBounds box;
  for (const Instance& instance : instances) {
    box.extend(instance.transform.bounds(mesh_bounds[instance.mesh]));
  }
  for (const Sphere& sphere : spheres) box.extend(sphere.bounds());
  return box;
}

uint64_t Scene::triangle_count() const {
  uint64_t count = 0;
  for (const Instance& instance : instances) count += meshes[instance.mesh].triangles.size();
  return count;
}

bool Scene::has_emitter() const {
  const auto emits = [&](const auto& shape) { return materials[shape.material].emits(); };
  return !point_lights.empty() || !distant_lights.empty() || std::ranges::any_of(spheres, emits) ||
         std::ranges::any_of(instances, [&](const Instance& i) { return emits(meshes[i.mesh]); });
}

}  // namespace lambent
