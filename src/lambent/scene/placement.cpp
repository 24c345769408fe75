#include "lambent/scene/placement.hpp"

#include <algorithm>

#include "lambent/base/checked.hpp"

namespace lambent {
namespace {

void expect_finite(bool is_finite_value) {
  if (!is_finite_value)
    throw InputError("its transform gives the model numbers that are not finite");
}

void add_lights(const Scene& contents, const Transform& placement, Scene& scene) {
  if (placement.determinant() == 0) return;  // A singular transform may map a direction to zero.
  // Intensity grows with area, as an emissive shape's does, so a scaled model is lit as it was.
  const double scale = std::abs(std::cbrt(placement.determinant()));
  const auto area_scale = static_cast<float>(square(scale));
  for (PointLight light : contents.point_lights) {
    light.position = placement.point(light.position);
    light.intensity *= area_scale;
    if (light.range) *light.range *= static_cast<float>(scale);
    if (light.spot) light.spot->direction = placement.vector(light.spot->direction);
    expect_finite(is_finite(to_float(light.position)) && is_finite(light.intensity) &&
                  (!light.spot || is_finite(normalize(light.spot->direction))));
    scene.point_lights.push_back(std::move(light));
  }
  for (DistantLight light : contents.distant_lights) {
    light.direction = placement.vector(light.direction);
    expect_finite(is_finite(normalize(light.direction)));
    scene.distant_lights.push_back(std::move(light));
  }
}

Sphere placed_sphere(Sphere sphere, const Transform& transform) {
  const std::array axes{transform.x_axis, transform.y_axis, transform.z_axis};
  const double scale = length(axes[0]);
  // Wide enough for a rotation that was typed with five digits.
  const double tolerance = 1e-4 * square(scale);
  for (size_t i = 0; i < axes.size(); ++i) {
    if (!(std::abs(length_squared(axes[i]) - square(scale)) < tolerance &&
          std::abs(dot(axes[i], axes[(i + 1) % axes.size()])) < tolerance)) {
      throw InputError("the model has a sphere, so its transform must scale all directions alike");
    }
  }
  sphere.centre = transform.point(sphere.centre);
  sphere.radius = static_cast<float>(sphere.radius * scale);
  expect_finite(is_finite(to_float(sphere.centre)) && std::isnormal(sphere.radius));
  return sphere;
}

template <class Part>
void move_to_end(std::vector<Part>& parts, std::vector<Part>& all) {
  std::ranges::move(parts, std::back_inserter(all));
}

}  // namespace

void place_model(const Scene& contents, uint32_t first_mesh, const Transform& transform,
                 Scene& scene) {
  for (Instance instance : contents.instances) {
    instance.mesh += first_mesh;
    instance.transform = transform * instance.transform;
    expect_finite(is_finite(instance.transform));
    scene.instances.push_back(std::move(instance));
  }
  for (GridVolume volume : contents.volumes) {
    volume.transform = transform * volume.transform;
    expect_finite(is_finite(volume.transform));
    scene.volumes.push_back(std::move(volume));
  }
  add_lights(contents, transform, scene);
  scene.animation_seconds = max(scene.animation_seconds, contents.animation_seconds);
}

void add_model(Scene contents, const Transform& transform, Scene& scene) {
  const auto first_mesh = checked_cast<uint32_t>(scene.meshes.size(), "the number of meshes");
  const auto first_material =
      checked_cast<uint32_t>(scene.materials.size(), "the number of materials");
  Scene placed{.animation_seconds = scene.animation_seconds};
  place_model(contents, first_mesh, transform, placed);
  for (const Sphere& sphere : contents.spheres) {
    placed.spheres.emplace_back(placed_sphere(sphere, transform)).material += first_material;
  }
  for (Mesh& mesh : contents.meshes) mesh.material += first_material;

  move_to_end(contents.materials, scene.materials);
  move_to_end(contents.meshes, scene.meshes);
  move_to_end(placed.instances, scene.instances);
  move_to_end(placed.spheres, scene.spheres);
  move_to_end(placed.point_lights, scene.point_lights);
  move_to_end(placed.distant_lights, scene.distant_lights);
  move_to_end(placed.volumes, scene.volumes);
  scene.animation_seconds = placed.animation_seconds;
  scene.lacks_neighbours |= contents.lacks_neighbours;
}

}  // namespace lambent
