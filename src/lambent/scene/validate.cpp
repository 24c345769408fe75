#include "lambent/scene/validate.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lambent/base/error.hpp"
#include "lambent/base/names.hpp"

namespace lambent {
namespace {

/// Returns a function that throws, naming the thing, unless a condition holds.
auto checker(std::string_view kind, const std::string& name) {
  return [kind, &name](bool holds, std::string_view problem) {
    if (!holds) throw InputError(fmt::format("the {} {} {}", kind, in_quotes(name), problem));
  };
}

/// Whether it is null, or has enough keys and `is_valid` holds for all its poses.
template <class Pose>
bool holds_for(const SharedMotion<Pose>& motion, const auto& is_valid) {
  return !motion || (motion->keys.size() != 1 && std::ranges::all_of(motion->keys, is_valid) &&
                     (!motion->neighbours || std::ranges::all_of(*motion->neighbours, is_valid)));
}

bool are_finite(const std::vector<Vec3>& points) {
  return std::ranges::all_of(points, [](Vec3 point) { return is_finite(point); });
}

void validate(const Mesh& mesh, const Scene& scene) {
  const auto require = checker("mesh", mesh.name);
  const auto fits = [&](const auto& attribute) {
    return attribute.empty() || attribute.size() == mesh.positions.size();
  };
  const auto in_range = [&](const Triangle& triangle) {
    return std::ranges::max(triangle) < mesh.positions.size();
  };
  require(mesh.material < scene.materials.size(), "refers to a material that does not exist");
  require(fits(mesh.normals) && fits(mesh.uvs) && fits(mesh.second_uvs) && fits(mesh.colors) &&
              fits(mesh.tangents),
          "has an attribute of the wrong length");
  require(std::ranges::all_of(mesh.triangles, in_range), "has a vertex index out of range");
  require(are_finite(mesh.positions), "has a position that is not finite");
  const auto fits_pose = [&](const MeshPose& pose) {
    return pose.positions.size() == mesh.positions.size() &&
           pose.normals.size() == mesh.normals.size() && are_finite(pose.positions);
  };
  require(holds_for(mesh.motion, fits_pose), "has a motion that does not fit its vertices");
  require(mesh.point_radius == 0 ||
              (mesh.point_radius > 0 && mesh.point_radius < infinity && mesh.triangles.empty()),
          "is a cloud of points, and so needs a finite radius and no triangles");
}

bool is_light(Rgb color) { return is_finite(color) && min_component(color) >= 0; }

void validate(const PointLight& light) {
  const auto require = checker("light", light.name);
  require(is_finite(to_float(light.position)), "needs a finite position");
  require(is_light(light.intensity), "needs a finite intensity that is not negative");
  require(light.range.value_or(1) > 0, "needs a range above 0");
  if (!light.spot) return;
  require(is_finite(normalize(light.spot->direction)), "needs a direction");
  require(light.spot->outer_angle >= 0 && light.spot->outer_angle <= 180,
          "needs an outer angle from 0 to 180 degrees");
}

void validate(const DistantLight& light) {
  const auto require = checker("light", light.name);
  require(is_finite(normalize(light.direction)), "needs a direction");
  require(is_light(light.irradiance), "needs a finite irradiance that is not negative");
  require(light.diameter >= 0 && light.diameter < 180, "needs a diameter below 180 degrees");
}

void validate(const GridVolume& volume) {
  const auto require = checker("volume", volume.name);
  require(volume.density != nullptr, "needs a grid of densities");
  require(is_light(volume.extinction) && is_light(volume.emission),
          "needs an extinction and an emission that are finite and not negative");
  require(is_light(volume.albedo) && max_component(volume.albedo) <= 1,
          "needs an albedo from 0 to 1");
  require(std::abs(volume.anisotropy) < 1, "needs an anisotropy above -1 and below 1");
  require(is_finite(volume.transform), "has a transform that is not finite");
  for (const auto& grid : {volume.density, volume.albedo_grid, volume.emission_grid}) {
    const auto is_size = [](double size) { return size > 1e-36 && size < 1e36; };
    require(
        !grid || (is_finite(grid->to_volume) && is_size(std::abs(grid->to_volume.determinant()))),
        "has voxels that are flat, or too large");
  }
}

void validate(const RectLight& light) {
  const auto require = checker("light", light.name);
  const auto is_side = [](double side) { return side >= 1e-15 && side <= 1e15; };
  require(is_finite(to_float(light.position)), "needs a finite position");
  require(is_finite(normalize(light.direction)), "needs a direction");
  require(is_finite(normalize(light.up)), "needs an up direction");
  require(is_side(light.width) && is_side(light.height), "needs sides from 1e-15 to 1e15");
  require(is_light(light.radiance), "needs a finite radiance that is not negative");
}

template <class T>
bool within(T value, Range<T> range) {
  return value >= range.low && value <= range.high;
}
bool within(Size size, Range<uint32_t> range) {
  return within(size.width, range) && within(size.height, range);
}
template <class Enum, size_t N>
bool within(Enum value, const std::array<std::string_view, N>& /*names*/) {
  return static_cast<size_t>(value) < N;
}
bool within(AovSet /*set*/, const decltype(aov_names)& /*names*/) { return true; }
template <class T, class Domain>
bool within(const std::optional<T>& value, const Domain& domain) {
  return !value || within(*value, domain);
}

}  // namespace

void validate_shapes(const Scene& scene) {
  for (const Mesh& mesh : scene.meshes) validate(mesh, scene);
  for (const Instance& instance : scene.instances) {
    const auto require = checker("instance", instance.name);
    require(instance.mesh < scene.meshes.size(), "refers to a mesh that does not exist");
    const auto is_sound = [](const Transform& transform) { return is_finite(transform); };
    require(is_sound(instance.transform) && holds_for(instance.motion, is_sound),
            "has a transform that is not finite");
  }
  for (const Sphere& sphere : scene.spheres) {
    const auto require = checker("sphere", sphere.name);
    require(sphere.material < scene.materials.size(), "refers to a material that does not exist");
    require(is_finite(sphere.centre) && sphere.radius > 0 && sphere.radius < infinity,
            "needs a finite centre and a radius above 0");
  }
}

void validate_lights(const Scene& scene) {
  if (scene.volumes.size() > GridVolume::most_in_a_scene) {
    throw InputError(fmt::format("{} volumes are past the limit of {}", scene.volumes.size(),
                                 GridVolume::most_in_a_scene));
  }
  for (const GridVolume& volume : scene.volumes) validate(volume);
  for (const PointLight& light : scene.point_lights) validate(light);
  for (const DistantLight& light : scene.distant_lights) validate(light);
}

void validate_view(const View& view) {
  validate_view(Scene{.cameras = {view.camera}});
  if (!std::isfinite(view.environment_rotation) || !is_light(Rgb::all(view.environment_strength))) {
    throw InputError("a view needs a finite rotation, and a finite strength that is not negative");
  }
  if (view.lights.size() > View::most_lights) {
    throw InputError(fmt::format("a view has at most {} lights of its own, and this has {}",
                                 View::most_lights, view.lights.size()));
  }
  for (const ViewLight& light : view.lights) {
    std::visit([](const auto& kind) { validate(kind); }, light);
  }
}

void validate_view(const Scene& scene) {
  if (scene.cameras.empty()) throw InputError("the scene has no camera");
  const Camera& camera = scene.cameras[0];
  const auto require = checker("camera", camera.name);
  require(is_finite(normalize(camera.look_at - camera.look_from)),
          "must look from one finite point at another");
  require(is_finite(normalize(camera.up)), "needs an up direction");
  require(camera.fov > 0 && camera.fov < 180, "needs a field of view between 0 and 180 degrees");
  require(camera.orthographic_height.value_or(1) > 0, "needs a height above 0");
  require(camera.aperture >= 0 && camera.focus_distance.value_or(1) > 0,
          "needs an aperture of at least 0 and a focus distance above 0");
  require(camera.clip_near >= 0 && camera.clip_far.value_or(infinity) > camera.clip_near,
          "needs a near clipping plane at 0 or more, and a far one beyond it");
  constexpr double longest_shift = Camera::shift_range.high;
  require(std::abs(camera.shift_x) <= longest_shift && std::abs(camera.shift_y) <= longest_shift,
          "needs shifts from -1000 to 1000");
  require(holds_for(camera.motion,
                    [](const CameraPose& pose) { return is_finite(pose.to_own) && pose.zoom > 0; }),
          "has a motion that is not finite");
  if (scene.lacks_neighbours && scene.settings.aov.has_flow()) {
    throw InputError(
        "flow needs the frames before and after this one, so load the scene with its fps");
  }

  for_each_setting(scene.settings, [](std::string_view name, std::string_view /*help*/,
                                      const auto& value, const auto& domain) {
    if (!within(value, domain))
      throw InputError(fmt::format("the setting {} is out of range", name));
  });
}

}  // namespace lambent
