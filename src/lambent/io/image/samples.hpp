// Making a texture of plain arrays of samples, which is what TIFF and KTX2 store.
#pragma once

#include <array>

#include "lambent/image/texture_image.hpp"

namespace lambent {

enum class SampleType : uint8_t { uint8, uint16, half, float32 };

inline size_t size_of(SampleType type) {
  return type == SampleType::uint8 ? 1 : type == SampleType::float32 ? 4 : 2;
}

inline TexelDepth depth_of(SampleType type) {
  if (type == SampleType::uint8) return TexelDepth::bits8;
  return type == SampleType::uint16 ? TexelDepth::bits16 : TexelDepth::floats;
}

/// Rows without gaps between them, in the machine's byte order.
struct SampleLayout {
  /// For red, green, blue and alpha: the letter "r", "g", "b" or "a" for a pixel's first to fourth
  /// sample, or "0" or "1". A sample that the pixel lacks is 0, or 1 if it is the fourth.
  using Swizzle = std::array<char, 4>;
  static constexpr Swizzle as_stored{'r', 'g', 'b', 'a'};

  Size size;
  SampleType type = SampleType::uint8;
  uint32_t channels = 4;
  Swizzle swizzle = as_stored;
  bool is_premultiplied = false;
  bool starts_at_right = false;
  bool starts_at_bottom = false;

  size_t pixel_bytes() const { return channels * size_of(type); }
  size_t byte_count() const { return size.area() * pixel_bytes(); }
  friend bool operator==(const SampleLayout&, const SampleLayout&) = default;
};

/// `samples` has the layout's `byte_count`.
TextureImage image_from_samples(const void* samples, const SampleLayout& layout);

}  // namespace lambent
