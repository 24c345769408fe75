#include "lambent/scene/camera.hpp"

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

}  // namespace lambent
