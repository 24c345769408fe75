#pragma once

#include "lambent/base/vector.hpp"

namespace lambent::kernel {

/// A sphere around a part of the scene, for aiming at it.
struct alignas(16) Ball {
  Vec3 centre;
  float radius;

  /// Whether it meets the line through a point, along a unit direction.
  LAMBENT_PORTABLE bool meets_line(Vec3 point, Vec3 direction) const {
    return length_squared(cross(centre - point, direction)) <= square(radius);
  }

  /// The height of the cap of directions in which a point sees it: 2 from inside.
  LAMBENT_PORTABLE float cap_height_from(Vec3 point) const {
    const float sine_squared = square(radius) / length_squared(centre - point);
    return sine_squared < 1 ? sine_squared / (1 + std::sqrt(1 - sine_squared)) : 2;
  }
};

}  // namespace lambent::kernel
