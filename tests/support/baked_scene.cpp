#include "support/baked_scene.hpp"

#include "lambent/kernel/bvh/traversal.hpp"

namespace lambent::test {
namespace {

void add_subdivided(Mesh& mesh, Vec3 a, Vec3 b, Vec3 c, int subdivisions) {
  if (subdivisions == 0) return add_triangle(mesh, a, b, c);
  // Addition commutes, so neighbours get the very same vertices.
  const Vec3 ab = normalize(a + b);
  const Vec3 bc = normalize(b + c);
  const Vec3 ca = normalize(c + a);
  add_subdivided(mesh, a, ab, ca, subdivisions - 1);
  add_subdivided(mesh, b, bc, ab, subdivisions - 1);
  add_subdivided(mesh, c, ca, bc, subdivisions - 1);
  add_subdivided(mesh, ab, bc, ca, subdivisions - 1);
}

}  // namespace

BakedScene::BakedScene(const Scene& scene, uint64_t copy_budget)
    : materials_(bake::bake_materials(scene.materials)),
      geometry_(bake::bake_geometry(scene, {}, copy_budget)),
      environment_(bake::bake_environment(scene.environment.value_or(Environment{}))) {
  bake::tag_primitives(geometry_, scene.materials);
  lights_ = bake::bake_lights(scene, scene.materials, geometry_, environment_);
  host_.set(materials_);
  host_.set(geometry_);
  host_.set(environment_);
  host_.set(lights_);
}

kernel::Hit BakedScene::trace(const kernel::Ray& ray, const kernel::RayQuery& query) const {
  return trace_with<kernel::Traversal<all_features>>(view().geometry, ray, query, always_present);
}

kernel::SurfacePoint BakedScene::locate(const kernel::Ray& ray, const kernel::Hit& hit) const {
  return kernel::surface_point_at<all_features>(view().geometry, ray, hit);
}

kernel::LightSample BakedScene::sample_light(Vec3 from, Random& random) const {
  const kernel::Draw draw{{random.bits(), random.bits(), random.bits(), random.bits()}};
  return view().lights.sample<all_features>(view().geometry, view().appearance, {}, from, draw);
}

Scene scene_of(Mesh mesh, const std::vector<Transform>& transforms) {
  Scene scene{.materials = {Material{}}};
  scene.meshes.push_back(std::move(mesh));
  for (const Transform& transform : transforms) scene.instances.push_back({.transform = transform});
  return scene;
}

Scene scene_of(const std::vector<Sphere>& spheres) {
  return {.materials = {Material{}}, .spheres = spheres};
}

void add_triangle(Mesh& mesh, Vec3 a, Vec3 b, Vec3 c) {
  const auto first = static_cast<uint32_t>(mesh.positions.size());
  mesh.positions.insert(mesh.positions.end(), {a, b, c});
  mesh.triangles.push_back({first, first + 1, first + 2});
}

Mesh make_soup(int count, float length, float width) {
  Random random;
  Mesh mesh;
  for (int i = 0; i < count; ++i) {
    const Vec3 centre = random.in_cube();
    const Vec3 along = random.direction() * (length / 2);
    add_triangle(mesh, centre - along, centre + along, centre + random.direction() * width);
  }
  return mesh;
}

Mesh make_ball(int subdivisions) {
  Mesh mesh;
  for (int octant = 0; octant < 8; ++octant) {
    const Vec3 sign = Bounds{Vec3::all(-1), Vec3::all(1)}.corner(octant);
    Vec3 a{sign.x, 0, 0};
    Vec3 b{0, sign.y, 0};
    if (sign.x * sign.y * sign.z < 0) std::swap(a, b);
    add_subdivided(mesh, a, b, {0, 0, sign.z}, subdivisions);
  }
  return mesh;
}

std::vector<Transform> assorted_transforms(int count) {
  Random random;
  const auto turn = [&] {
    const Vec3d axis = to_double(random.direction());
    return Transform::rotation(axis, random.between(0, 360));
  };
  std::vector<Transform> transforms;
  for (int i = 0; i < count; ++i) {
    Transform transform = Transform::translation(to_double(random.in_cube()));
    transform = transform * turn();
    transform = transform * Transform::scaling({i % 2 == 0 ? 0.3 : -0.3, random.between(0.05f, 1),
                                                random.between(0.05f, 1)});
    transforms.push_back(transform * turn());
  }
  return transforms;
}

}  // namespace lambent::test
