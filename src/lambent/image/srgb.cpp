#include "lambent/image/srgb.hpp"

#include "lambent/image/map_pixels.hpp"

namespace lambent {
namespace {

// srgb_to_linear is single precision, which would misplace the boundaries between codes.
double linear_at(double code) {
  const double encoded = code / 255;
  return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

}  // namespace

SrgbEncoder::SrgbEncoder() {
  for (int code = 0; code < 256; ++code) code_end_[code] = linear_at(code + 0.5);
  uint8_t code = 0;
  for (size_t bucket = 0; bucket <= bucket_count; ++bucket) {
    if (static_cast<double>(bucket) / bucket_count >= code_end_[code]) ++code;
    first_code_[bucket] = code;
  }
}

Image decode_srgb(const Bitmap& bitmap) {
  std::array<float, 256> linear{};
  for (int code = 0; code < 256; ++code) linear[code] = static_cast<float>(linear_at(code));
  return map_pixels(bitmap, [&](Rgba8 pixel) {
    return Rgb{linear[pixel.r], linear[pixel.g], linear[pixel.b]};
  });
}

}  // namespace lambent
