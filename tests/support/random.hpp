#pragma once

#include <random>

#include "lambent/base/vector.hpp"

namespace lambent::test {

/// The same numbers on every run and with every standard library, and none of them the kernel's.
class Random {
 public:
  uint32_t bits() { return static_cast<uint32_t>(engine_()); }
  uint32_t below(size_t count) { return static_cast<uint32_t>(bits() % count); }
  /// In [0, 1).
  float number() { return static_cast<float>(bits() >> 8) * 0x1p-24f; }
  float between(float low, float high) { return mix(low, high, number()); }
  Vec2 in_square() { return {number(), number()}; }
  /// Each coordinate is in [-1, 1).
  Vec3 in_cube() { return {between(-1, 1), between(-1, 1), between(-1, 1)}; }

  Vec3 direction() {
    Vec3 point = in_cube();
    while (length_squared(point) > 1 || length_squared(point) < 1e-4f) point = in_cube();
    return normalize(point);
  }

 private:
  std::mt19937 engine_;
};

}  // namespace lambent::test
