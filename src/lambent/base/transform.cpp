#include "lambent/base/transform.hpp"

namespace lambent {
namespace {

Transform cofactors(const Transform& m) {
  return {cross(m.y_axis, m.z_axis), cross(m.z_axis, m.x_axis), cross(m.x_axis, m.y_axis)};
}

}  // namespace

Transform Transform::translation(Vec3d offset) { return {.origin = offset}; }

Transform Transform::scaling(Vec3d factors) {
  return {{factors.x, 0, 0}, {0, factors.y, 0}, {0, 0, factors.z}};
}

Transform Transform::rotation(Quaternion quaternion) {
  const auto [x, y, z, w] = quaternion;
  const double s = 2 / (x * x + y * y + z * z + w * w);
  return {{1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)},
          {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)},
          {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)}};
}

Transform Transform::rotation(Vec3d axis, double angle_degrees) {
  const double half_angle = radians(angle_degrees) / 2;
  const Vec3d v = normalize(axis) * std::sin(half_angle);
  return rotation(Quaternion{v.x, v.y, v.z, std::cos(half_angle)});
}

WorldBounds Transform::bounds(const WorldBounds& box) const {
  WorldBounds result;
  if (box.empty()) return result;
  for (int corner = 0; corner < 8; ++corner) result.extend(point(box.corner(corner)));
  return result;
}

Transform Transform::inverse() const {
  const Transform rows = scaling(Vec3d::all(1 / determinant())) * cofactors(*this);
  Transform result{{rows.x_axis.x, rows.y_axis.x, rows.z_axis.x},
                   {rows.x_axis.y, rows.y_axis.y, rows.z_axis.y},
                   {rows.x_axis.z, rows.y_axis.z, rows.z_axis.z}};
  result.origin = -result.vector(origin);
  return result;
}

Transform Transform::for_normals() const {
  return scaling(Vec3d::all(determinant() < 0 ? -1 : 1)) * cofactors(*this);
}

Transform operator*(const Transform& outer, const Transform& inner) {
  return {outer.vector(inner.x_axis), outer.vector(inner.y_axis), outer.vector(inner.z_axis),
          outer.point(inner.origin)};
}

bool is_finite(const Transform& transform) {
  return is_finite(transform.x_axis) && is_finite(transform.y_axis) &&
         is_finite(transform.z_axis) && is_finite(transform.origin);
}

}  // namespace lambent
