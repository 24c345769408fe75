// Affine transforms in double precision.
#pragma once

#include "lambent/base/bounds.hpp"

namespace lambent {

struct Quaternion {
  double x = 0, y = 0, z = 0, w = 1;
};

/// A 3x4 matrix, given by its columns. The default is the identity.
struct Transform {
  Vec3d x_axis{1, 0, 0};
  Vec3d y_axis{0, 1, 0};
  Vec3d z_axis{0, 0, 1};
  Vec3d origin{0, 0, 0};

  static Transform translation(Vec3d offset);
  static Transform scaling(Vec3d factors);
  /// The quaternion need not be of unit length, but must not be zero.
  static Transform rotation(Quaternion quaternion);
  /// Counter-clockwise when `axis` points at the viewer.
  static Transform rotation(Vec3d axis, double angle_degrees);
  /// In degrees: about x, then y, then z.
  static Transform rotation_xyz(Vec3d angles) {
    return rotation({0, 0, 1}, angles.z) * rotation({0, 1, 0}, angles.y) *
           rotation({1, 0, 0}, angles.x);
  }

  Vec3d vector(Vec3d v) const { return x_axis * v.x + y_axis * v.y + z_axis * v.z; }
  Vec3d point(Vec3d p) const { return vector(p) + origin; }
  WorldBounds bounds(const WorldBounds& box) const;

  double determinant() const { return dot(x_axis, cross(y_axis, z_axis)); }
  /// The length of its longest axis.
  double largest_scale() const { return max(length(x_axis), max(length(y_axis), length(z_axis))); }
  /// Whether it keeps spheres round, within rounding errors that change areas by up to 0.1%.
  bool scales_evenly() const {
    // Only perpendicular axes of one length span as large a volume as the longest one's cube.
    return std::abs(determinant()) > (1 - 1e-6) * largest_scale() * square(largest_scale());
  }
  /// Requires a determinant other than zero.
  Transform inverse() const;
  /// A transform whose `vector` maps normals, up to their length. Works for singular ones too.
  Transform for_normals() const;

  /// Applies `inner` first.
  friend Transform operator*(const Transform& outer, const Transform& inner);
  friend bool operator==(const Transform&, const Transform&) = default;
};

bool is_finite(const Transform& transform);

}  // namespace lambent
