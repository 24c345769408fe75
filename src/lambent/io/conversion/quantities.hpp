// Numbers from a file, checked or brought into the ranges that a Scene allows.
#pragma once

#include <numbers>

#include "lambent/geometry/mesh_editing.hpp"
#include "lambent/io/conversion/source.hpp"
#include "lambent/scene/lights.hpp"

namespace lambent::conversion {

/// No radiance or coefficient is larger, so that sums of them stay finite.
inline constexpr float largest_amount = 1e30f;

/// For radiances and coefficients. It is neither negative nor too large.
inline Rgb scaled_amount(Rgb amount, double factor) {
  const Vec3d product = to_double(amount) * clamp(factor, 0.0, 1e100);
  return to_float(min(max(product, Vec3d{}), Vec3d::all(largest_amount)));
}

inline float clamped_anisotropy(double g) { return static_cast<float>(clamp(g, -0.999, 0.999)); }

// Between a field of view in degrees and half the height of the view at unit distance.
inline double half_tangent(double fov) {
  if (!(fov > 0 && fov < 180))
    throw InputError("the field of view must be above 0 and below 180 degrees");
  return std::tan(fov * std::numbers::pi / 360);
}
inline double fov_for(double half_height) {
  return std::atan(half_height) * 360 / std::numbers::pi;
}

/// The angles are in degrees from the axis.
inline Spot spot_between(Vec3d direction, double inner, double outer, Source& source) {
  source.warn("the edge of a spot light fades as in glTF");
  if (outer > 90) source.warn("a spot light is narrowed to a hemisphere");
  outer = clamp(outer, 1e-3, 90.0);
  return {direction, static_cast<float>(clamp(inner, 0.0, outer)), static_cast<float>(outer)};
}

// The rest throw InputError if their numbers make no such transform.

/// From 16 numbers, row by row.
inline Transform affine_from_rows(std::span<const double, 16> rows) {
  const double w = rows[15];
  if (!(length(Vec3d{rows[12], rows[13], rows[14]}) < 1e-6 * std::abs(w)))
    throw InputError("the matrix is not affine; perhaps it is transposed");
  const auto column = [&](size_t i) { return Vec3d{rows[i], rows[4 + i], rows[8 + i]} / w; };
  return {column(0), column(1), column(2), column(3)};
}

/// Its z axis points from `eye` at `target`, and its x axis is `cross(up, z)`.
inline Transform look_at(Vec3d eye, Vec3d target, Vec3d up) {
  const Vec3d z = direction_of(target - eye);
  const Vec3d x = direction_of(cross(up, z));
  if (x == Vec3d{})
    throw InputError(
        "the line of sight must have a length, and must not run along the up direction");
  return {x, cross(z, x), z, eye};
}

inline Transform checked_rotation(Vec3d axis, double degrees) {
  if (degrees == 0) return {};
  if (direction_of(axis) == Vec3d{}) throw InputError("the rotation has no axis");
  return Transform::rotation(direction_of(axis), degrees);
}

inline Transform checked_inverse(const Transform& transform) {
  if (transform.determinant() == 0 || !is_finite(transform.inverse()))
    throw InputError("the transform has no inverse");
  return transform.inverse();
}

}  // namespace lambent::conversion
