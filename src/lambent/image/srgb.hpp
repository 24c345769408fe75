// Between linear light and 8-bit sRGB, by table: a power for each channel is too slow for a frame.
#pragma once

#include <array>

#include "lambent/image/image.hpp"

namespace lambent {

/// Finds the code that rounding the exact transfer function would give.
class SrgbEncoder {
 public:
  SrgbEncoder();

  /// Clips to [0, 1]; NaN is 0.
  uint8_t operator()(float linear) const {
    const float clipped = clamp(linear, 0.0f, 1.0f);
    const uint8_t code = first_code_[static_cast<size_t>(clipped * bucket_count)];
    return clipped >= code_end_[code] ? code + 1 : code;
  }
  Rgba8 operator()(Rgb linear) const {
    return {(*this)(linear.x), (*this)(linear.y), (*this)(linear.z), 255};
  }

 private:
  // The narrowest code spans 1 / (12.92 * 255), more than a bucket, so a bucket meets two at most.
  static constexpr size_t bucket_count = 4096;

  std::array<uint8_t, bucket_count + 1> first_code_{};
  std::array<double, 256> code_end_{};
};

/// Drops alpha.
Image decode_srgb(const Bitmap& bitmap);

}  // namespace lambent
