#pragma once

#include "lambent/base/vector.hpp"

namespace lambent::kernel {

/// A right-handed orthonormal basis.
struct Frame {
  Vec3 x, y, z;

  /// Duff et al. 2017, "Building an Orthonormal Basis, Revisited".
  static LAMBENT_PORTABLE Frame around(Vec3 z) {
    const float sign = std::copysign(1.0f, z.z);
    const float a = -1 / (sign + z.z);
    const float b = z.x * z.y * a;
    return {{1 + sign * z.x * z.x * a, sign * b, -sign * z.x}, {b, sign + z.y * z.y * a, -z.y}, z};
  }

  LAMBENT_PORTABLE Vec3 to_local(Vec3 v) const { return {dot(v, x), dot(v, y), dot(v, z)}; }
  LAMBENT_PORTABLE Vec3 to_world(Vec3 v) const { return x * v.x + y * v.y + z * v.z; }
};

}  // namespace lambent::kernel
