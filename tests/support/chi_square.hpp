// Pearson's chi-square test of a sampling routine against the density that it claims.
//
// Samples are counted in cells, and the density is integrated over each. A sample may fail; as many
// must do so as the density's integral falls short of 1.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <optional>
#include <span>

#include "support/random.hpp"

namespace lambent::test {

template <class Point>
using SampleFunction = std::function<std::optional<Point>(Random&)>;
template <class Point>
using Density = std::function<double(Point)>;

/// Where the cells lie. It must hold all samples, and the tighter it is, the sharper the test.
struct Rectangle {
  Vec2 low{0, 0};
  Vec2 high{1, 1};
};

/// As Rectangle, for directions.
struct Cone {
  Vec3 axis{0, 0, 1};
  double half_angle = radians(180);
};

/// The density is per unit of area.
testing::AssertionResult points_follow(const SampleFunction<Vec2>& sample, const Density<Vec2>& pdf,
                                       const Rectangle& domain = {});

/// The density is per solid angle, and samples must be of unit length.
testing::AssertionResult directions_follow(const SampleFunction<Vec3>& sample,
                                           const Density<Vec3>& pdf, const Cone& domain = {});

testing::AssertionResult indices_follow(const SampleFunction<uint32_t>& sample,
                                        std::span<const double> probabilities);

/// The chance that a chi-square variable exceeds `statistic`.
double chi_square_tail(double statistic, int degrees_of_freedom);

}  // namespace lambent::test
