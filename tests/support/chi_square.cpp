#include "support/chi_square.hpp"

#include <numbers>
#include <numeric>
#include <vector>

namespace lambent::test {
namespace {

using testing::AssertionFailure;
using testing::AssertionResult;

constexpr int sample_count = 100'000;
constexpr uint32_t cells_per_side = 24;
/// Low, because a run makes hundreds of these tests.
constexpr double significance = 1e-4;
/// Cells that expect fewer samples are pooled: their counts are far from normally distributed.
constexpr double least_expected = 5;
/// How far off the integral over the whole domain may be.
constexpr double integration_error = 2e-4;
/// The index of a sample that is in no cell.
constexpr uint32_t outside = UINT32_MAX;

/// Adaptive Simpson's rule. `values` are those at the interval's start, middle and end.
template <class Function>
double refine(const Function& function, double low, double high, Vec3d values, double tolerance,
              int depth) {
  constexpr int least_depth = 1;
  constexpr int most_depth = 11;
  const double middle = (low + high) / 2;
  const Vec3d left{values.x, function((low + middle) / 2), values.y};
  const Vec3d right{values.y, function((middle + high) / 2), values.z};
  const Vec3d weights = Vec3d{1, 4, 1} * ((high - low) / 6);
  const double fine = dot(left + right, weights) / 2;
  const bool is_rough = std::abs(fine - dot(values, weights)) > tolerance;
  if (depth == most_depth || (depth >= least_depth && !is_rough)) return fine;
  return refine(function, low, middle, left, tolerance, depth + 1) +
         refine(function, middle, high, right, tolerance, depth + 1);
}

/// Over one row or column of cells in the unit square.
template <class Function>
double integrate(const Function& function, uint32_t cell, double tolerance) {
  // Densities often jump at a cell's edge, so the ends are taken just inside it.
  const double low = (cell + 1e-5) / cells_per_side;
  const double high = (cell + 1 - 1e-5) / cells_per_side;
  return refine(function, low, high, {function(low), function((low + high) / 2), function(high)},
                tolerance, 0);
}

std::vector<double> cell_probabilities(const std::function<double(double, double)>& pdf) {
  constexpr double tolerance = 0.02 / sample_count;
  std::vector<double> probabilities;
  for (uint32_t row = 0; row < cells_per_side; ++row) {
    for (uint32_t column = 0; column < cells_per_side; ++column) {
      const auto across = [&](double y) {
        return integrate([&](double x) { return pdf(x, y); }, column, tolerance * cells_per_side);
      };
      probabilities.push_back(integrate(across, row, tolerance));
    }
  }
  return probabilities;
}

uint32_t cell_at(double x, double y) {
  if (!(x >= 0 && x <= 1 && y >= 0 && y <= 1)) return outside;
  const auto index = [](double position) {
    return min(static_cast<uint32_t>(position * cells_per_side), cells_per_side - 1);
  };
  return index(y) * cells_per_side + index(x);
}

AssertionResult judge(std::span<const double> counts, std::span<const double> probabilities) {
  double statistic = 0;
  int degrees_of_freedom = 0;
  double pooled_count = 0;
  double pooled_expected = 0;
  for (size_t i = 0; i < counts.size(); ++i) {
    const double expected = probabilities[i] * sample_count;
    if (!(expected >= 0)) return AssertionFailure() << "cell " << i << " expects " << expected;
    if (expected < least_expected) {
      pooled_count += counts[i];
      pooled_expected += expected;
    } else {
      statistic += square(counts[i] - expected) / expected;
      ++degrees_of_freedom;
    }
  }
  statistic += square(pooled_count - pooled_expected) / max(pooled_expected, least_expected);

  // Failures have a test of their own, since one cell among hundreds would hardly show.
  const double integral = std::accumulate(probabilities.begin(), probabilities.end(), 0.0);
  const double succeeded = std::accumulate(counts.begin(), counts.end(), 0.0) / sample_count;
  const double variance =
      max(integral * (1 - integral), 0.0) / sample_count + square(integration_error);
  if (chi_square_tail(square(succeeded - integral) / variance, 1) < significance) {
    return AssertionFailure() << "the density integrates to " << integral << ", but a share of "
                              << succeeded << " of the samples succeed";
  }
  if (chi_square_tail(statistic, max(degrees_of_freedom, 1)) < significance) {
    return AssertionFailure() << "chi-square is " << statistic << " with " << degrees_of_freedom
                              << " degrees of freedom";
  }
  return testing::AssertionSuccess();
}

}  // namespace

double chi_square_tail(double statistic, int degrees_of_freedom) {
  if (statistic <= 0) return 1;
  if (!(statistic < 10.0 * degrees_of_freedom + 100)) return 0;
  // The power series of the regularised lower incomplete gamma function.
  const double x = statistic / 2;
  double below = 0;
  for (int n = 0; n < 2 * x + 50; ++n) {
    const double power = degrees_of_freedom / 2.0 + n;
    below += std::exp(power * std::log(x) - x - std::lgamma(power + 1));
  }
  return max(1 - below, 0.0);
}

AssertionResult indices_follow(const SampleFunction<uint32_t>& sample,
                               std::span<const double> probabilities) {
  Random random;
  std::vector<double> counts(probabilities.size());
  for (int i = 0; i < sample_count; ++i) {
    const std::optional<uint32_t> index = sample(random);
    if (!index) continue;
    if (*index >= counts.size()) return AssertionFailure() << "sample " << i << " is in no cell";
    ++counts[*index];
  }
  return judge(counts, probabilities);
}

AssertionResult points_follow(const SampleFunction<Vec2>& sample, const Density<Vec2>& pdf,
                              const Rectangle& domain) {
  const Vec2 size = domain.high - domain.low;
  const auto sample_cell = [&](Random& random) -> std::optional<uint32_t> {
    const std::optional<Vec2> point = sample(random);
    if (!point) return std::nullopt;
    return cell_at((point->x - domain.low.x) / size.x, (point->y - domain.low.y) / size.y);
  };
  const auto in_square = [&](double x, double y) {
    const Vec2 offset{static_cast<float>(x * size.x), static_cast<float>(y * size.y)};
    return pdf(domain.low + offset) * size.x * size.y;
  };
  return indices_follow(sample_cell, cell_probabilities(in_square));
}

AssertionResult directions_follow(const SampleFunction<Vec3>& sample, const Density<Vec3>& pdf,
                                  const Cone& domain) {
  constexpr double turn = 2 * std::numbers::pi;
  const Vec3d axis = normalize(to_double(domain.axis));
  const Vec3d first =
      normalize(cross(axis, std::abs(axis.x) < 0.5 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0}));
  const Vec3d second = cross(axis, first);

  const auto sample_cell = [&](Random& random) -> std::optional<uint32_t> {
    const std::optional<Vec3> direction = sample(random);
    if (!direction) return std::nullopt;
    const Vec3d v = to_double(*direction);
    if (std::abs(length(v) - 1) > 1e-4) return outside;
    return cell_at(std::atan2(dot(v, second), dot(v, first)) / turn + 0.5,
                   std::atan2(length(cross(v, axis)), dot(v, axis)) / domain.half_angle);
  };
  const auto in_square = [&](double x, double y) {
    const double azimuth = (x - 0.5) * turn;
    const double polar = y * domain.half_angle;
    const Vec3d sideways = first * std::cos(azimuth) + second * std::sin(azimuth);
    return pdf(to_float(sideways * std::sin(polar) + axis * std::cos(polar))) * std::sin(polar) *
           turn * domain.half_angle;
  };
  return indices_follow(sample_cell, cell_probabilities(in_square));
}

}  // namespace lambent::test
