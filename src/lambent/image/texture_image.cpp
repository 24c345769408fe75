#include "lambent/image/texture_image.hpp"

#include <tbb/parallel_for.h>

#include <limits>
#include <mutex>

#include "lambent/image/map_pixels.hpp"

namespace lambent {
namespace {

template <class Texel>
constexpr float largest_code = std::numeric_limits<decltype(Texel::r)>::max();

Vec4 unpacked(Vec4 texel) { return texel; }

template <class Texel>
Vec4 unpacked(Texel texel) {
  const auto fraction = [](float code) { return code / largest_code<Texel>; };
  return {fraction(texel.r), fraction(texel.g), fraction(texel.b), fraction(texel.a)};
}

template <class Texel>
Texel packed(Vec4 value) {
  // NaN becomes 0.
  const auto up_to = [](float x, float most) { return x > 0 ? min(x, most) : 0; };
  if constexpr (std::is_same_v<Texel, Vec4>) {
    constexpr float brightest = 1e18f;  // Its square is still finite.
    return {up_to(value.x, brightest), up_to(value.y, brightest), up_to(value.z, brightest),
            up_to(value.w, 1)};
  } else {
    const auto code = [&](float x) {
      return static_cast<decltype(Texel::r)>(std::lround(up_to(x, 1) * largest_code<Texel>));
    };
    return {code(value.x), code(value.y), code(value.z), code(value.w)};
  }
}

template <class Texel>
TextureImage generated(Size size, const std::function<Vec4(uint32_t, uint32_t)>& texel) {
  Raster<Texel> raster(size);
  tbb::parallel_for(uint32_t{0}, size.height, [&](uint32_t y) {
    for (uint32_t x = 0; x < size.width; ++x) raster.at(x, y) = packed<Texel>(texel(x, y));
  });
  return TextureImage(std::move(raster));
}

}  // namespace

TextureImage TextureImage::generate(Size size, TexelDepth depth,
                                    const std::function<Vec4(uint32_t, uint32_t)>& texel) {
  if (depth == TexelDepth::bits8) return generated<Rgba8>(size, texel);
  return (depth == TexelDepth::bits16 ? generated<Rgba16> : generated<Vec4>)(size, texel);
}

Size TextureImage::size() const {
  return std::visit([](const auto& raster) { return raster.size(); }, texels_);
}

std::span<const std::byte> TextureImage::bytes() const {
  return std::visit([](const auto& raster) { return std::as_bytes(raster.pixels()); }, texels_);
}

Vec4 TextureImage::at(uint32_t x, uint32_t y) const {
  return std::visit([&](const auto& raster) { return unpacked(raster.at(x, y)); }, texels_);
}

Vec4 TextureImage::linear_at(uint32_t x, uint32_t y) const {
  const Vec4 texel = at(x, y);
  if (depth() == TexelDepth::floats) return texel;
  return {srgb_to_linear(texel.x), srgb_to_linear(texel.y), srgb_to_linear(texel.z), texel.w};
}

Bitmap TextureImage::to_bitmap() && {
  if (const auto* floats = std::get_if<Raster<Vec4>>(&texels_)) {
    return map_pixels(*floats, [](Vec4 texel) {
      return packed<Rgba8>(
          {linear_to_srgb(texel.x), linear_to_srgb(texel.y), linear_to_srgb(texel.z), texel.w});
    });
  }
  if (const auto* codes = std::get_if<Raster<Rgba16>>(&texels_)) {
    const auto high = [](uint16_t code) { return static_cast<uint8_t>(code >> 8); };
    return map_pixels(*codes, [&](Rgba16 texel) {
      return Rgba8{high(texel.r), high(texel.g), high(texel.b), high(texel.a)};
    });
  }
  return std::get<Bitmap>(std::move(texels_));
}

std::shared_ptr<const TextureImage> TextureImage::linear_fractions() const {
  static std::mutex mutex;
  if (const std::lock_guard lock(mutex); linear_fractions_) return linear_fractions_;
  auto made = std::make_shared<const TextureImage>(generate(
      size(), TexelDepth::bits16, [&](uint32_t x, uint32_t y) { return linear_at(x, y); }));
  const std::lock_guard lock(mutex);
  if (!linear_fractions_) linear_fractions_ = std::move(made);
  return linear_fractions_;
}

}  // namespace lambent
