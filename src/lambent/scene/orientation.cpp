#include "lambent/scene/orientation.hpp"

namespace lambent {

Transform upright_transform(UpAxis up) {
  return {from_world_with(up, {1, 0, 0}), from_world_with(up, {0, 1, 0}),
          from_world_with(up, {0, 0, 1})};
}

void stand_upright(Scene& scene, UpAxis up) {
  const auto turn = [&](auto&... vectors) { ((vectors = from_world_with(up, vectors)), ...); };
  const auto turn_transform = [&](Transform& transform) {
    turn(transform.x_axis, transform.y_axis, transform.z_axis, transform.origin);
  };
  for (Instance& instance : scene.instances) turn_transform(instance.transform);
  for (GridVolume& volume : scene.volumes) turn_transform(volume.transform);
  for (Sphere& sphere : scene.spheres) turn(sphere.centre);
  for (PointLight& light : scene.point_lights) {
    turn(light.position);
    if (light.spot) turn(light.spot->direction);
  }
  for (DistantLight& light : scene.distant_lights) turn(light.direction);
  for (Camera& camera : scene.cameras) turn(camera.look_from, camera.look_at, camera.up);
}

}  // namespace lambent
