#include "lambent/scene/extent.hpp"

namespace lambent {
namespace {

constexpr uint64_t most_corners_to_place = 1 << 27;

enum class CountedFaces : uint8_t { with_area, all };

/// The centre of a point counts as a corner.
void for_each_corner(const Mesh& mesh, const Transform& transform, CountedFaces counted,
                     const auto& visit) {
  const auto place = [&](uint32_t i) { return transform.point(to_double(mesh.positions[i])); };
  for (uint32_t i = 0; i < mesh.point_count(); ++i) visit(place(i));
  for (const auto& [a, b, c] : mesh.triangles) {
    const std::array corners{place(a), place(b), place(c)};
    if (counted == CountedFaces::with_area && !has_visible_area(corners)) continue;
    for (const Vec3d corner : corners) visit(corner);
  }
}

WorldBounds bounds_of_faces(const Mesh& mesh, const Transform& transform, CountedFaces counted) {
  WorldBounds bounds;
  for_each_corner(mesh, transform, counted, [&](Vec3d corner) { bounds.extend(corner); });
  const Vec3d margin = Vec3d::all(placed_point_radius(mesh, transform));
  return {bounds.low - margin, bounds.high + margin};
}

/// Whether it is nearly singular, and so may make faces degenerate.
bool is_flattening(const Transform& transform) {
  const double longest = transform.largest_scale();
  return std::abs(transform.determinant()) <= 1e-6 * longest * longest * longest;
}

bool keeps_boxes_upright(const Transform& transform) {
  const auto is_along_an_axis = [](Vec3d v) {
    return v.x * v.y == 0 && v.y * v.z == 0 && v.z * v.x == 0;
  };
  return is_along_an_axis(transform.x_axis) && is_along_an_axis(transform.y_axis) &&
         is_along_an_axis(transform.z_axis);
}

WorldBounds bounds_of_shapes(const Scene& scene, CountedFaces counted) {
  WorldBounds bounds;
  for (const Sphere& sphere : scene.spheres) bounds.extend(sphere.bounds());
  for (const GridVolume& volume : scene.volumes) bounds.extend(volume.bounds());
  std::vector<std::optional<WorldBounds>> of_mesh(scene.meshes.size());
  uint64_t corners = 0;
  for (const Instance& instance : scene.instances) {
    const Mesh& mesh = scene.meshes[instance.mesh];
    std::optional<WorldBounds>& local = of_mesh[instance.mesh];
    if (!local) local = bounds_of_faces(mesh, {}, counted);
    if (local->empty()) continue;
    const WorldBounds loose = instance.transform.bounds(*local);
    if (min(loose.low, bounds.low) == bounds.low && max(loose.high, bounds.high) == bounds.high) {
      continue;
    }
    const bool is_exact = keeps_boxes_upright(instance.transform) &&
                          (counted == CountedFaces::all || !is_flattening(instance.transform));
    if (is_exact || corners > most_corners_to_place) {
      bounds.extend(loose);
    } else {
      bounds.extend(bounds_of_faces(mesh, instance.transform, counted));
      corners += 3 * mesh.face_count();
    }
  }
  return bounds;
}

SharedMotion<CameraPose> scaled(Motion<CameraPose> motion, double scale) {
  for (CameraPose& key : motion.keys) key.to_own.origin *= scale;
  if (motion.neighbours) {
    for (CameraPose& pose : *motion.neighbours) pose.to_own.origin *= scale;
  }
  return std::make_shared<Motion<CameraPose>>(std::move(motion));
}

}  // namespace

WorldBounds tight_bounds(const Scene& scene) {
  return bounds_of_shapes(scene, CountedFaces::with_area);
}

WorldBounds vertex_bounds(const Scene& scene) { return bounds_of_shapes(scene, CountedFaces::all); }

double reach_from(const Scene& scene, Vec3d point) {
  double reach = 0;
  for (const Sphere& sphere : scene.spheres)
    reach = max(reach, length(sphere.centre - point) + sphere.radius);
  for (const GridVolume& volume : scene.volumes) {
    if (!volume.bounds().empty()) reach = max(reach, farthest_corner(volume.bounds(), point));
  }
  const std::vector<WorldBounds> of_mesh = scene.mesh_bounds();
  uint64_t corners = 0;
  for (const Instance& instance : scene.instances) {
    const Mesh& mesh = scene.meshes[instance.mesh];
    if (of_mesh[instance.mesh].empty()) continue;
    const double loose = farthest_corner(instance.transform.bounds(of_mesh[instance.mesh]), point);
    if (corners > most_corners_to_place) reach = max(reach, loose);
    if (loose <= reach) continue;
    const double margin = placed_point_radius(mesh, instance.transform);
    for_each_corner(mesh, instance.transform, CountedFaces::with_area,
                    [&](Vec3d corner) { reach = max(reach, length(corner - point) + margin); });
    corners += 3 * mesh.face_count();
  }
  return reach;
}

Normalization fit_to_unit_cube(Scene& scene, const WorldBounds& bounds) {
  if (bounds.empty()) return {};
  const double side = max_component(bounds.size());
  const double scale = side > 0 ? 1 / side : 1;
  const Vec3d offset = bounds.centre() * -scale;
  const Transform move = Transform::translation(offset) * Transform::scaling(Vec3d::all(scale));

  for (Instance& instance : scene.instances) instance.transform = move * instance.transform;
  for (Sphere& sphere : scene.spheres) {
    sphere.centre = move.point(sphere.centre);
    sphere.radius = static_cast<float>(sphere.radius * scale);
  }
  for (PointLight& light : scene.point_lights) {
    light.position = move.point(light.position);
    light.intensity = to_float(to_double(light.intensity) * square(scale));
    if (light.range) light.range = static_cast<float>(*light.range * scale);
  }
  for (Material& material : scene.materials) {
    for (Rgb* coefficient : {&material.interior.absorption, &material.interior.scattering}) {
      *coefficient = to_float(to_double(*coefficient) / scale);
    }
  }
  for (GridVolume& volume : scene.volumes) {
    volume.transform = move * volume.transform;
    for (Rgb* rate : {&volume.extinction, &volume.emission})
      *rate = to_float(to_double(*rate) / scale);
  }
  for (Camera& camera : scene.cameras) {
    if (camera.motion) camera.motion = scaled(*camera.motion, scale);
    camera.look_from = move.point(camera.look_from);
    camera.look_at = move.point(camera.look_at);
    camera.aperture *= scale;
    if (camera.focus_distance) *camera.focus_distance *= scale;
    if (camera.orthographic_height) *camera.orthographic_height *= scale;
    camera.clip_near *= scale;
    if (camera.clip_far) *camera.clip_far *= scale;
  }
  if (std::optional<double>& height = scene.settings.ground_height) {
    height = *height * scale + offset.y;
  }
  return {scale, offset};
}

}  // namespace lambent
