// Colour is linear Rec. 709 everywhere but in integer texels and pixels.
#pragma once

#include "lambent/base/vector.hpp"

namespace lambent {

using Rgb = Vec3;

struct Rgba8 {
  uint8_t r, g, b, a;

  friend constexpr bool operator==(Rgba8, Rgba8) = default;
};

struct Rgba16 {
  uint16_t r, g, b, a;

  friend constexpr bool operator==(Rgba16, Rgba16) = default;
};

LAMBENT_PORTABLE float luminance(Rgb color) { return dot(color, {0.2126f, 0.7152f, 0.0722f}); }
LAMBENT_PORTABLE bool is_black(Rgb color) { return max_component(color) <= 0; }

/// The sRGB transfer functions of IEC 61966-2-1.
LAMBENT_PORTABLE float srgb_to_linear(float encoded) {
  return encoded <= 0.04045f ? encoded / 12.92f : std::pow((encoded + 0.055f) / 1.055f, 2.4f);
}
LAMBENT_PORTABLE float linear_to_srgb(float linear) {
  return linear <= 0.0031308f ? linear * 12.92f : 1.055f * std::pow(linear, 1 / 2.4f) - 0.055f;
}

}  // namespace lambent
