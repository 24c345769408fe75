#include "lambent/scene/scene.hpp"

#include <algorithm>

namespace lambent {

Camera::Axes Camera::axes() const {
  const Vec3d back = normalize(look_from - look_at);
  Vec3d right = cross(normalize(up), back);
  if (length(right) < 1e-9) {
    // Looking straight along `up` leaves the roll open: a view from above gets +X on its right.
    const Vec3d axis = std::abs(back.x) < 0.9 ? Vec3d{1, 0, 0} : Vec3d{0, 0, -1};
    right = axis - back * dot(axis, back);
  }
  right = normalize(right);
  return {right, cross(back, right), back};
}

double Camera::height_at(double distance) const {
  return orthographic_height.value_or(2 * std::tan(radians(fov) / 2) * distance);
}

Bounds Mesh::bounds() const {
  Bounds box;
  for (const Triangle& triangle : triangles) {
    for (const uint32_t vertex : triangle) box.extend(positions[vertex]);
  }
  if (point_count() == 0) return box;
  for (const Vec3 point : positions) box.extend(point);
  return {box.low - Vec3::all(point_radius), box.high + Vec3::all(point_radius)};
}

Mesh make_quad(Vec3 edge_u, Vec3 edge_v, uint32_t material) {
  return {.positions = {{0, 0, 0}, edge_u, edge_u + edge_v, edge_v},
          .uvs = {{0, 1}, {1, 1}, {1, 0}, {0, 0}},
          .triangles = {{0, 1, 2}, {0, 2, 3}},
          .material = material};
}

std::vector<WorldBounds> Scene::mesh_bounds() const {
  std::vector<WorldBounds> boxes;
  for (const Mesh& mesh : meshes) {
    const Bounds box = mesh.bounds();
    boxes.push_back({to_double(box.low), to_double(box.high)});
  }
  return boxes;
}

WorldBounds Scene::bounds() const {
  const std::vector<WorldBounds> of_mesh = mesh_bounds();
  WorldBounds box;
  for (const Instance& instance : instances) {
    box.extend(instance.transform.bounds(of_mesh[instance.mesh]));
  }
  for (const Sphere& sphere : spheres) box.extend(sphere.bounds());
  for (const GridVolume& volume : volumes) box.extend(volume.bounds());
  return box;
}

uint64_t Scene::triangle_count() const {
  uint64_t count = 0;
  for (const Instance& instance : instances) count += meshes[instance.mesh].triangles.size();
  return count;
}

uint64_t Scene::point_count() const {
  uint64_t count = 0;
  for (const Instance& instance : instances) count += meshes[instance.mesh].point_count();
  return count;
}

bool Scene::has_emitter() const {
  const auto emits = [&](const auto& shape) { return materials[shape.material].emits(); };
  const auto glows = [](const GridVolume& volume) { return !is_black(volume.emission); };
  return std::ranges::any_of(volumes, glows) || !point_lights.empty() || !distant_lights.empty() ||
         std::ranges::any_of(spheres, emits) ||
         std::ranges::any_of(instances, [&](const Instance& i) { return emits(meshes[i.mesh]); });
}

}  // namespace lambent
