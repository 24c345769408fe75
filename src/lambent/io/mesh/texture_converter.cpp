#include "lambent/io/mesh/texture_converter.hpp"

#include <fmt/core.h>

namespace lambent {
namespace {

constexpr float relief_in_widths = 0.01f;

uint32_t wrapped(int64_t coordinate, int64_t size, Wrap wrap) {
  return static_cast<uint32_t>(wrap == Wrap::repeat ? (coordinate + size) % size
                                                    : clamp<int64_t>(coordinate, 0, size - 1));
}

}  // namespace

const TextureConverter::Survey& TextureConverter::survey(const Picture& picture) {
  if (const auto known = surveys_.find(picture); known != surveys_.end()) return known->second;
  uint64_t grey = 0;
  uint64_t clear = 0;
  uint64_t solid = 0;
  double excess_of_blue = 0;
  picture->for_each_texel([&](Vec4 texel) {
    grey += static_cast<uint64_t>(texel.x == texel.y && texel.y == texel.z);
    clear += static_cast<uint64_t>(texel.w == 0);
    solid += static_cast<uint64_t>(texel.w == 1);
    excess_of_blue += texel.z - (texel.x + texel.y) / 2;
  });
  const uint64_t all = picture->size().area();
  return surveys_[picture] = {.is_grey = grey == all,
                              .has_alpha = solid<all, .has_mask_in_alpha = clear> 0 &&
                                           100 * solid >= all && 10 * (clear + solid) >= 9 * all,
                              // A flat normal map's blue exceeds its red and green by a half, and a
                              // grey picture's by 0.
                              .holds_normals = 8 * excess_of_blue > static_cast<double>(all)};
}

TextureConverter::Picture TextureConverter::changed(const Picture& picture, const std::string& name,
                                                    TexelDepth depth,
                                                    const std::function<Vec4(Vec4)>& change) {
  return pool_->convert(picture, name, [&] {
    return std::make_shared<TextureImage>(TextureImage::generate(
        picture->size(), depth, [&](uint32_t x, uint32_t y) { return change(picture->at(x, y)); }));
  });
}

TextureConverter::Picture TextureConverter::in_grey(const Picture& picture) {
  if (survey(picture).is_grey) return picture;
  return changed(picture, "grey", picture->depth(), [](Vec4 texel) {
    const float grey = luminance(texel.xyz());
    return Vec4{grey, grey, grey, texel.w};
  });
}

TextureConverter::Picture TextureConverter::normals_from_heights(const Texture& heights) {
  const TextureImage& picture = *heights.bitmap;
  const Size size = picture.size();
  const auto height_at = [&](int64_t x, int64_t y) {
    const Vec4 texel =
        picture.at(wrapped(x, size.width, heights.wrap_u), wrapped(y, size.height, heights.wrap_v));
    return std::array{texel.x, texel.y, texel.z, texel.w}[static_cast<size_t>(heights.channel)];
  };
  // Each difference spans two texels.
  const float slope_of_step = relief_in_widths * static_cast<float>(size.width) / 2;
  const auto normal_at = [&](int64_t x, int64_t y) {
    const float rise_rightwards = (height_at(x + 1, y) - height_at(x - 1, y)) * slope_of_step;
    const float rise_upwards = (height_at(x, y - 1) - height_at(x, y + 1)) * slope_of_step;
    const Vec3 code = (normalize(Vec3{-rise_rightwards, -rise_upwards, 1}) + Vec3::all(1)) * 0.5f;
    return Vec4{code.x, code.y, code.z, 1};
  };
  const std::string name =
      fmt::format("normals from channel {} with wrap {}", static_cast<int>(heights.channel),
                  static_cast<int>(heights.wrap_u));
  return pool_->convert(heights.bitmap, name, [&] {
    return std::make_shared<TextureImage>(
        TextureImage::generate(size, std::min(picture.depth(), TexelDepth::bits16), normal_at));
  });
}

}  // namespace lambent
