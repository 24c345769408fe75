// How far a triangle may be from where its author meant it to be. Faces that are no further apart
// than that lie in one place, so there is no epsilon to set.
#pragma once

#include <span>

#include "lambent/bake/bulk_loops.hpp"
#include "lambent/base/transform.hpp"
#include "lambent/kernel/geometry/geometry.hpp"

namespace lambent::bake {

/// Of one mesh under one transform.
class RoundingError {
 public:
  using Corners = std::array<Vec3, 3>;

  RoundingError(std::span<const Vec3> points, const Transform& transform)
      : size_(bounds_of_each(points.size(), [&](size_t i) { return points[i]; }).size()),
        axes_{to_float(abs(transform.x_axis)), to_float(abs(transform.y_axis)),
              to_float(abs(transform.z_axis))} {
    for (const Vec3d axis : {transform.x_axis, transform.y_axis, transform.z_axis}) {
      is_turned_ |= axis.x * axis.y != 0 || axis.y * axis.z != 0 || axis.z * axis.x != 0;
    }
  }

  /// Along a triangle's unit normal, given its corners before the transform and after it.
  float across(Vec3 normal, const Corners& in_mesh, const Corners& placed) const {
    const Vec3 reach = reach_of(in_mesh);
    // A float is good to a share of its own size. Six decimals, as most OBJ files have, are good to
    // a share of the model's, but a small part of a huge mesh must not be blurred by that.
    const Vec3 in_file = reach * 2 + min(size_, Vec3::all(4 * max_component(reach))) * 16;
    // The angle of a turn was a float too.
    const float of_turn = is_turned_ ? 3 * max_component(axes_.transposed_times(reach)) : 0;
    const Vec3 error = axes_.transposed_times(in_file) + Vec3::all(of_turn) + reach_of(placed) * 2;
    return unit_roundoff * dot(abs(normal), error);
  }

 private:
  static Vec3 reach_of(const Corners& corners) {
    return max(abs(corners[0]), max(abs(corners[1]), abs(corners[2])));
  }

  Vec3 size_;
  kernel::Matrix3 axes_;  ///< The transform's columns, without their signs.
  bool is_turned_ = false;
};

}  // namespace lambent::bake
