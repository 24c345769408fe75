#pragma once

#include <gtest/gtest.h>

#include "lambent/base/color.hpp"

namespace lambent::test {

/// Whether each channel is within that share of what is expected.
inline testing::AssertionResult within(Rgb found, Vec3d expected, double share) {
  const Vec3d excess = abs(to_double(found) - expected) - expected * share;
  return testing::AssertionResult(max_component(excess) <= 0)
         << "found " << found.x << ", " << found.y << ", " << found.z << "; expected " << expected.x
         << ", " << expected.y << ", " << expected.z;
}

inline testing::AssertionResult within(Rgb found, double expected, double share) {
  return within(found, Vec3d::all(expected), share);
}

}  // namespace lambent::test
