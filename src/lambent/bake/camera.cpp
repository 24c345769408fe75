#include "lambent/bake/camera.hpp"

namespace lambent::bake {

kernel::Camera bake_camera(const Camera& camera, Size size, PixelFilter filter,
                           WorldOrigin origin) {
  const Vec3d back = normalize(camera.look_from - camera.look_at);
  Vec3d right = cross(normalize(camera.up), back);
  if (length(right) < 1e-9) {
    // Looking straight along `up` leaves the roll open: a view from above gets +X on its right.
    const Vec3d axis = std::abs(back.x) < 0.9 ? Vec3d{1, 0, 0} : Vec3d{0, 0, -1};
    right = axis - back * dot(axis, back);
  }
  right = normalize(right);
  return {
      .position = origin(camera.look_from),
      .frame = {to_float(right), to_float(cross(back, right)), to_float(back)},
      .half_size = {static_cast<float>(size.width) / 2, static_cast<float>(size.height) / 2},
      .pixel_size = static_cast<float>(
          camera.orthographic_height.value_or(2 * std::tan(radians(camera.fov) / 2)) / size.height),
      .lens_radius = static_cast<float>(camera.aperture / 2),
      .focus_distance = static_cast<float>(
          camera.focus_distance.value_or(length(camera.look_at - camera.look_from))),
      .filter = filter,
      .orthographic = camera.orthographic_height.has_value(),
  };
}

}  // namespace lambent::bake
