#pragma once

#include "lambent/base/vector.hpp"
#include "lambent/kernel/span.hpp"

namespace lambent::kernel {

/// Distances along a ray are in multiples of its direction, which need not be of unit length.
struct Ray {
  Vec3 origin;
  Vec3 direction;

  LAMBENT_PORTABLE Vec3 at(float distance) const { return origin + direction * distance; }
};

enum class RayKind : uint32_t {
  camera,  ///< Passes through the back of single-sided surfaces.
  bounce,
  shadow  ///< Stops at any hit but a volume's bounds, of which it finds the nearest.
};

/// The nearest intersection so far.
struct Hit {
  float distance;    ///< The ray's limit while nothing is hit.
  Vec2 barycentric;  ///< The weights of a triangle's second and third vertices.
  uint32_t primitive;
  uint32_t instance;  ///< None for geometry in world space.

  static LAMBENT_PORTABLE Hit none(float limit) { return {limit, {}, no_index, no_index}; }
  LAMBENT_PORTABLE bool found() const { return primitive != no_index; }
};

}  // namespace lambent::kernel
