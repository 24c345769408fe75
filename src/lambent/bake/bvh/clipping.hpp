// Cutting a primitive's box in two, for spatial splits.
#pragma once

#include "lambent/base/bounds.hpp"
#include "lambent/kernel/bvh/primitive.hpp"

namespace lambent::bake {

struct SplitBounds {
  Bounds left, right;
};

/// The bounds of a reference's parts on either side of a plane. They err on the large side: a
/// rounding error here would be a crack in the surface.
[[gnu::flatten]] LAMBENT_PORTABLE SplitBounds split_bounds(const kernel::Primitive& primitive,
                                                           const Bounds& bounds, int axis,
                                                           float plane) {
  Bounds left = bounds;
  Bounds right = bounds;
  left.high.set(axis, min(plane, bounds.high[axis]));
  right.low.set(axis, max(plane, bounds.low[axis]));
  if (primitive.tag().kind() != kernel::PrimitiveKind::triangle ||
      primitive.traits().is(kernel::Traits::deforms))
    return {left, right};

  Bounds left_part;
  Bounds right_part;
  Vec3 from = primitive.c();
  for (const Vec3 to : std::array{primitive.a(), primitive.b(), primitive.c()}) {
    if (to[axis] <= plane) left_part.extend(to);
    if (to[axis] >= plane) right_part.extend(to);
    if (min(from[axis], to[axis]) < plane && max(from[axis], to[axis]) > plane) {
      const Vec3 point = mix(from, to, (plane - from[axis]) / (to[axis] - from[axis]));
      const Vec3 error = (abs(to - from) * 8 + abs(point) * 3) * unit_roundoff;
      left_part.extend(Bounds{point - error, point + error});
      right_part.extend(Bounds{point - error, point + error});
    }
    from = to;
  }
  const auto overlap = [](const Bounds& a, const Bounds& b) {
    const Bounds both = intersection(a, b);
    return both.empty() ? Bounds{} : both;
  };
  return {overlap(left, left_part), overlap(right, right_part)};
}

}  // namespace lambent::bake
