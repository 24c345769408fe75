#include "lambent/io/obj/bump_maps.hpp"

#include <array>

namespace lambent::obj {
namespace {

constexpr float relief_in_widths = 0.01f;

uint32_t wrapped(int64_t coordinate, int64_t size, Wrap wrap) {
  return static_cast<uint32_t>(wrap == Wrap::repeat ? (coordinate + size) % size
                                                    : clamp<int64_t>(coordinate, 0, size - 1));
}

uint8_t encode(float component) {
  return static_cast<uint8_t>(std::lround((component + 1) * 127.5f));
}

}  // namespace

bool looks_like_normal_map(const Bitmap& bitmap) {
  // A flat normal map's blue exceeds its red and green by 127; a grey picture's by nothing.
  constexpr int64_t least_mean_excess = 32;
  int64_t excess = 0;
  for (const Rgba8 texel : bitmap.pixels()) excess += texel.b - (texel.r + texel.g) / 2;
  return excess > least_mean_excess * static_cast<int64_t>(bitmap.size().area());
}

Bitmap normals_from_heights(const Texture& heights) {
  const Bitmap& bitmap = *heights.bitmap;
  const auto height_at = [&](int64_t x, int64_t y) {
    const Rgba8 texel = bitmap.at(wrapped(x, bitmap.width(), heights.wrap_u),
                                  wrapped(y, bitmap.height(), heights.wrap_v));
    const std::array codes{texel.r, texel.g, texel.b, texel.a};
    return static_cast<float>(codes[static_cast<size_t>(heights.channel)]) / 255;
  };
  // Each difference spans two texels.
  const float slope_of_step = relief_in_widths * static_cast<float>(bitmap.width()) / 2;
  Bitmap normals(bitmap.size());
  for (int64_t y = 0; y < bitmap.height(); ++y) {
    for (int64_t x = 0; x < bitmap.width(); ++x) {
      const float rise_rightwards = (height_at(x + 1, y) - height_at(x - 1, y)) * slope_of_step;
      const float rise_upwards = (height_at(x, y - 1) - height_at(x, y + 1)) * slope_of_step;
      const Vec3 normal = normalize(Vec3{-rise_rightwards, -rise_upwards, 1});
      normals.at(x, y) = {encode(normal.x), encode(normal.y), encode(normal.z), 255};
    }
  }
  return normals;
}

}  // namespace lambent::obj
