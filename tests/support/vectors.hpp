// Vectors in assertions.
#pragma once

#include <gtest/gtest.h>

#include <ostream>

#include "lambent/base/vector.hpp"

namespace lambent {

template <class T>
std::ostream& operator<<(std::ostream& stream, Vector3<T> v) {
  return stream << '(' << v.x << ", " << v.y << ", " << v.z << ')';
}

namespace test {

template <class T>
testing::AssertionResult is_near(Vector3<T> actual, Vector3<T> expected, double tolerance) {
  if (length(actual - expected) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << actual << " is " << length(actual - expected) << " from " << expected;
}

}  // namespace test
}  // namespace lambent
