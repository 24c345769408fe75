// The picture of a texture, in the precision that its file has.
#pragma once

#include <functional>
#include <memory>
#include <variant>

#include "lambent/image/image.hpp"

namespace lambent {

/// In the order of `TextureImage::Texels`.
enum class TexelDepth : uint8_t { bits8, bits16, floats };

/// Integer texels are codes: sRGB if they drive a colour, and linear if they drive a number. Floats
/// are always linear, finite and not negative. Alpha is never premultiplied.
class TextureImage {
 public:
  using Texels = std::variant<Bitmap, Raster<Rgba16>, Raster<Vec4>>;

  TextureImage() = default;
  explicit TextureImage(Texels texels) : texels_(std::move(texels)) {}

  /// Calls `texel(x, y)` on several threads for values such as `at` gives, and brings them into
  /// the depth's range.
  static TextureImage generate(Size size, TexelDepth depth,
                               const std::function<Vec4(uint32_t, uint32_t)>& texel);

  const Texels& texels() const { return texels_; }
  TexelDepth depth() const { return static_cast<TexelDepth>(texels_.index()); }
  Size size() const;
  bool empty() const { return size().area() == 0; }
  std::span<const std::byte> bytes() const;

  /// Codes are scaled to run from 0 to 1, and are not decoded.
  Vec4 at(uint32_t x, uint32_t y) const;
  /// The texel as a colour, in linear light.
  Vec4 linear_at(uint32_t x, uint32_t y) const;

  template <class Visit>
  void for_each_texel(const Visit& visit) const {
    const auto [width, height] = size();
    for (uint32_t y = 0; y < height; ++y) {
      for (uint32_t x = 0; x < width; ++x) visit(at(x, y));
    }
  }

  /// As 8-bit codes. Floats are encoded as sRGB.
  Bitmap to_bitmap() &&;
  /// The colours in linear light, clamped to 1, in 16 bits. The first call computes them, and any
  /// thread may call it. Texture units decode sRGB only from 8 bits, and no albedo may exceed 1.
  std::shared_ptr<const TextureImage> linear_fractions() const;

 private:
  Texels texels_;
  mutable std::shared_ptr<const TextureImage> linear_fractions_;
};

}  // namespace lambent
