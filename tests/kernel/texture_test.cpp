#include "lambent/kernel/materials/texture.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "lambent/bake/array.hpp"
#include "support/vectors.hpp"

namespace lambent::kernel {
namespace {

/// Reads one row of texels, each with the same code in all channels.
Vec4 fetch(const std::vector<uint8_t>& codes, float u, TexelFormat format) {
  std::vector<Rgba8> texels(codes.size());
  std::ranges::transform(codes, texels.begin(), [](uint8_t c) { return Rgba8{c, c, c, c}; });
  return HostTexture{bake::host_view(texels), bake::next_index(texels), 1, format}.fetch({u, 0.5f});
}

TEST(HostTexture, DecodesColourButNotDataOrAlpha) {
  EXPECT_NEAR(fetch({128}, 0.5f, {.srgb = true}).x, 0.216, 5e-4);
  EXPECT_NEAR(fetch({128}, 0.5f, {.srgb = true}).w, 0.502, 5e-4);
  EXPECT_NEAR(fetch({128}, 0.5f, {.srgb = false}).x, 0.502, 5e-4);
}

TEST(HostTexture, DecodesBeforeFiltering) {
  EXPECT_NEAR(fetch({0, 255}, 0.5f, {.filter = TextureFilter::linear, .srgb = true}).x, 0.5, 1e-6);
}

TEST(HostTexture, WrapsAsOpenGlDoes) {
  // The texels' centres are at u = 0.125, 0.375, 0.625 and 0.875.
  const auto code = [](float u, Wrap wrap, TextureFilter filter = TextureFilter::linear) {
    return std::lround(fetch({0, 40, 80, 120}, u, {wrap, Wrap::clamp, filter}).x * 255);
  };
  EXPECT_EQ(code(1.375f, Wrap::repeat), 40);
  EXPECT_EQ(code(-0.375f, Wrap::repeat), 80);
  EXPECT_EQ(code(0, Wrap::repeat), 60);
  EXPECT_EQ(code(0.9375f, Wrap::repeat), 90);
  EXPECT_EQ(code(-3, Wrap::clamp), 0);
  EXPECT_EQ(code(1.375f, Wrap::clamp), 120);
  EXPECT_EQ(code(1.375f, Wrap::mirror), 80);
  EXPECT_EQ(code(-0.375f, Wrap::mirror), 40);
  EXPECT_EQ(code(1, Wrap::mirror), 120);
  EXPECT_EQ(code(0.49f, Wrap::repeat, TextureFilter::nearest), 40);
  EXPECT_EQ(code(-1e-9f, Wrap::repeat, TextureFilter::nearest), 120);
}

TEST(HostTexture, HasItsOriginAtTheTopLeftAndWrapsEachAxisApart) {
  const std::vector<Rgba8> texels{{255, 0, 0}, {0, 255, 0}, {0, 0, 255}, {0, 0, 0}};
  const HostTexture texture{bake::host_view(texels), 2, 2, {Wrap::clamp, Wrap::repeat}};
  EXPECT_EQ(texture.fetch({0.25f, 0.75f}).xyz(), (Rgb{0, 0, 1}));
  EXPECT_EQ(texture.fetch({1.25f, 1.25f}).xyz(), (Rgb{0, 1, 0}));
  EXPECT_TRUE(is_finite(texture.fetch({infinity, std::nanf("")}).xyz()));
}

}  // namespace
}  // namespace lambent::kernel
