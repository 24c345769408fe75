// Axis-aligned boxes.
#pragma once

#include "lambent/base/vector.hpp"

namespace lambent {

/// Empty until it is extended.
template <class T>
struct Box {
  Vector3<T> low = Vector3<T>::all(infinity);
  Vector3<T> high = Vector3<T>::all(-infinity);

  LAMBENT_PORTABLE void extend(Vector3<T> point) { extend(Box{point, point}); }
  LAMBENT_PORTABLE void extend(const Box& other) {
    low = min(low, other.low);
    high = max(high, other.high);
  }

  LAMBENT_PORTABLE bool empty() const { return low.x > high.x || low.y > high.y || low.z > high.z; }
  LAMBENT_PORTABLE bool contains(Vector3<T> point) const {
    return !intersection(*this, Box{point, point}).empty();
  }
  LAMBENT_PORTABLE Vector3<T> centre() const { return (low + high) * T{0.5}; }
  LAMBENT_PORTABLE Vector3<T> size() const { return high - low; }
  /// Bits 0, 1 and 2 of `index` choose the high side in x, y and z.
  LAMBENT_PORTABLE Vector3<T> corner(int index) const {
    return {(index & 1) != 0 ? high.x : low.x, (index & 2) != 0 ? high.y : low.y,
            (index & 4) != 0 ? high.z : low.z};
  }
  LAMBENT_PORTABLE T half_area() const {
    const Vector3<T> edge = max(size(), Vector3<T>{});
    return edge.x * edge.y + edge.y * edge.z + edge.z * edge.x;
  }

  friend LAMBENT_PORTABLE Box intersection(const Box& a, const Box& b) {
    return {max(a.low, b.low), min(a.high, b.high)};
  }
  friend LAMBENT_PORTABLE Box merge(Box a, const Box& b) {
    a.extend(b);
    return a;
  }
};

using Bounds = Box<float>;
using WorldBounds = Box<double>;

}  // namespace lambent
