#include "lambent/image/agx.hpp"

#include <bit>

#include "lambent/image/middle_grey.hpp"

namespace lambent {
namespace {

constexpr float stops_below_grey = 10;
constexpr float stops_above_grey = 6.5f;
constexpr float black = middle_grey / 1024;
constexpr float white = middle_grey * 90.509668f;

// AgX's inset matrix is a blend towards this grey. It lets a bright pure colour reach white, where
// a curve on each channel alone would leave it saturated and shift its hue.
constexpr float inset = 0.2f;
Rgb grey_of(Rgb color) { return Rgb::all(dot(color, {0.21200535f, 0.39218251f, 0.39581214f})); }

// Jed Smith's sigmoid: slope 2 at middle grey, bent so that it ends at exactly 0 and 1.
double sigmoid(double linear) {
  constexpr double slope = 2.0 / (stops_below_grey + stops_above_grey);
  const double stops = std::log2(linear / middle_grey);
  const double power = stops < 0 ? 3 : 3.25;
  const double reach = stops < 0 ? stops_below_grey : stops_above_grey;
  const double bend = std::pow(2, power) - std::pow(slope * reach, -power);
  const double line = slope * stops;
  return 0.5 + line / std::pow(1 + bend * std::pow(std::abs(line), power), 1 / power);
}

// A float's bits grow as its logarithm does, so they index a table with 256 samples to a stop.
// Between samples the curve is straight to within 1e-6.
constexpr uint32_t sample_spacing = 1U << 15;
constexpr uint32_t first_sample = std::bit_cast<uint32_t>(black) / sample_spacing;
constexpr uint32_t last_sample = std::bit_cast<uint32_t>(white) / sample_spacing + 1;

uint8_t quantize(float value) {
  return static_cast<uint8_t>(std::lrint(clamp(value, 0.0f, 1.0f) * 255));
}

}  // namespace

Agx::Agx() {
  for (uint32_t sample = first_sample; sample <= last_sample; ++sample) {
    const auto linear = std::bit_cast<float>(sample * sample_spacing);
    curve_samples_.push_back(static_cast<float>(sigmoid(linear)));
  }
}

float Agx::curve(float linear) const {
  const auto bits = std::bit_cast<uint32_t>(clamp(linear, black, white));
  const uint32_t index = bits / sample_spacing - first_sample;
  const float fraction = static_cast<float>(bits % sample_spacing) / sample_spacing;
  return mix(curve_samples_[index], curve_samples_[index + 1], fraction);
}

Rgba8 Agx::operator()(Rgb linear) const {
  const Rgb muted = mix(linear, grey_of(linear), inset);
  const Rgb curved{curve(muted.x), curve(muted.y), curve(muted.z)};
  const Rgb restored = (curved - grey_of(curved) * inset) / (1 - inset);
  return {quantize(restored.x), quantize(restored.y), quantize(restored.z), 255};
}

}  // namespace lambent
