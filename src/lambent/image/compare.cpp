#include "lambent/image/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include "lambent/base/error.hpp"

namespace lambent {
namespace {

// Keeps the noise of nearly black pixels from ruling the relative error.
constexpr double dark_floor = 0.01;

// Over any number of channels.
struct Sums {
  double squared_error = 0;
  double relative_squared_error = 0;
  double a = 0;
  double reference = 0;

  void add(float value, float expected) {
    if (std::isfinite(value) && std::isfinite(expected)) {
      const double error = square(double{value} - expected);
      squared_error += error;
      relative_squared_error += error / (square(double{expected}) + dark_floor);
      a += value;
      reference += expected;
    } else if (std::bit_cast<uint32_t>(value) != std::bit_cast<uint32_t>(expected)) {
      squared_error = relative_squared_error = infinity;
    }
  }

  Sums& operator+=(const Sums& other) {
    squared_error += other.squared_error;
    relative_squared_error += other.relative_squared_error;
    a += other.a;
    reference += other.reference;
    return *this;
  }

  double ratio() const {
    if (std::isinf(squared_error)) return infinity;
    return a == reference ? 1 : a / reference;
  }
};

Sums sums_of(Rgb a, Rgb reference) {
  Sums sums;
  for (int channel = 0; channel < 3; ++channel) sums.add(a[channel], reference[channel]);
  return sums;
}

void check_same_size(const Image& a, const Image& reference) {
  if (a.size() == reference.size()) return;
  throw InputError(fmt::format("the images differ in size: {}x{} and {}x{}", a.width(), a.height(),
                               reference.width(), reference.height()));
}

// One colour for each power of ten. Lightness rises all the way, so the order survives in grey and
// for colour-blind readers; blending in sRGB keeps the steps about even to the eye.
Rgb heat_color(double relative_error) {
  constexpr std::array<Rgb, 4> ramp{
      {{0.14f, 0.06f, 0.36f}, {0.62f, 0.16f, 0.44f}, {0.96f, 0.50f, 0.12f}, {1.0f, 1.0f, 0.72f}}};
  const auto position = static_cast<float>(clamp(std::log10(relative_error) + 3, 0.0, 3.0));
  const size_t below = min(static_cast<size_t>(position), ramp.size() - 2);
  const Rgb color = mix(ramp[below], ramp[below + 1], position - static_cast<float>(below));
  return {srgb_to_linear(color.x), srgb_to_linear(color.y), srgb_to_linear(color.z)};
}

}  // namespace

Difference compare(const Image& a, const Image& reference) {
  check_same_size(a, reference);
  Sums total;
  uint64_t differing_pixels = 0;
  for (size_t i = 0; i < a.pixels().size(); ++i) {
    const Sums pixel = sums_of(a.pixels()[i], reference.pixels()[i]);
    total += pixel;
    if (pixel.squared_error > 0) ++differing_pixels;
  }
  if (differing_pixels == 0) return {};
  const double channel_count = 3 * static_cast<double>(a.size().area());
  return {.rmse = std::sqrt(total.squared_error / channel_count),
          .relative_mse = total.relative_squared_error / channel_count,
          .mean_ratio = total.ratio(),
          .differing_pixels = differing_pixels};
}

Rgb mean(const Image& image) {
  Vec3d sum{};
  for (const Rgb pixel : image.pixels()) sum += to_double(pixel);
  return to_float(sum / max(static_cast<double>(image.size().area()), 1.0));
}

Image heat_map(const Image& a, const Image& reference) {
  check_same_size(a, reference);
  Image map(a.size());
  std::ranges::transform(a.pixels(), reference.pixels(), map.pixels().begin(),
                         [](Rgb value, Rgb expected) {
                           const double error = sums_of(value, expected).relative_squared_error;
                           return error > 0 ? heat_color(std::sqrt(error / 3)) : Rgb{};
                         });
  return map;
}

}  // namespace lambent
