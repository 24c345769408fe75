#include "lambent/bake/balls.hpp"

#include <algorithm>

#include "lambent/bake/materials.hpp"

namespace lambent::bake {
namespace {

/// Joins neighbours until at most `count` boxes are left, and appends their balls.
void add_balls(std::span<WorldBounds> boxes, size_t count, WorldOrigin origin,
               Array<kernel::Ball>& balls) {
  WorldBounds all;
  WorldBounds centres;
  for (const WorldBounds& box : boxes) {
    all.extend(box);
    centres.extend(box.centre());
  }
  if (count == 1 || boxes.size() == 1) return balls.push_back(ball_around(all, origin));
  const Vec3d size = centres.size();
  const int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
  std::ranges::stable_sort(boxes, {}, [&](const WorldBounds& box) { return box.centre()[axis]; });
  add_balls(boxes.first(boxes.size() / 2), count / 2, origin, balls);
  add_balls(boxes.subspan(boxes.size() / 2), count / 2, origin, balls);
}

/// A point of each of about `count` faces, evenly spaced in their order.
std::vector<Vec3d> sample_faces(const Scene& scene, uint64_t count) {
  const uint64_t stride =
      (scene.triangle_count() + scene.point_count() + scene.spheres.size()) / count + 1;
  std::vector<Vec3d> points;
  uint64_t next = 0;
  for (const Instance& instance : scene.instances) {
    const Mesh& mesh = scene.meshes[instance.mesh];
    for (; next < mesh.face_count(); next += stride) {
      const Vec3 vertex =
          mesh.positions[mesh.triangles.empty() ? next : mesh.triangles[next][next % 3]];
      points.push_back(instance.transform.point(to_double(vertex)));
    }
    next -= mesh.face_count();
  }
  for (; next < scene.spheres.size(); next += stride) points.push_back(scene.spheres[next].centre);
  return points;
}

}  // namespace

kernel::Ball ball_around(const WorldBounds& bounds, WorldOrigin origin) {
  if (bounds.empty()) return {{}, 1};
  const Vec3 centre = origin(bounds.centre());
  const auto radius = static_cast<float>(length(bounds.size()) / 2);
  return {centre, max(radius * 1.001f + max_component(abs(centre)) * 1e-5f, 1e-12f)};
}

Array<kernel::Ball> balls_around_casters(const Scene& scene, std::span<const Material> materials,
                                         WorldOrigin origin) {
  std::vector<WorldBounds> boxes;
  std::vector<std::optional<Bounds>> of_mesh(scene.meshes.size());
  for (const Instance& instance : scene.instances) {
    const Mesh& mesh = scene.meshes[instance.mesh];
    if (mesh.face_count() == 0 || !casts_caustics(materials[mesh.material])) continue;
    std::optional<Bounds>& box = of_mesh[instance.mesh];
    if (!box) box = mesh.bounds();
    boxes.push_back(instance.transform.bounds({to_double(box->low), to_double(box->high)}));
  }
  for (const Sphere& sphere : scene.spheres) {
    if (casts_caustics(materials[sphere.material])) boxes.push_back(sphere.bounds());
  }
  Array<kernel::Ball> balls;
  if (!boxes.empty()) add_balls(boxes, most_caster_balls, origin, balls);
  return balls;
}

WorldBounds bounds_of_detail(const Scene& scene) {
  std::vector<Vec3d> points = sample_faces(scene, 512);
  if (points.empty()) return {{}, {}};
  const auto tenth_from_each_end = [&](double Vec3d::*axis) {
    std::ranges::sort(points, {}, axis);
    return std::pair(points[points.size() / 10].*axis,
                     points[points.size() - 1 - points.size() / 10].*axis);
  };
  WorldBounds box;
  for (const auto axis : {&Vec3d::x, &Vec3d::y, &Vec3d::z}) {
    std::tie(box.low.*axis, box.high.*axis) = tenth_from_each_end(axis);
  }
  return box;
}

}  // namespace lambent::bake
