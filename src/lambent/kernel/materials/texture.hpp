// Reading textures: by the texture units on a GPU, and by the same rules on the host.
#pragma once

#include "lambent/base/color.hpp"
#include "lambent/base/texture_addressing.hpp"
#include "lambent/kernel/features.hpp"
#include "lambent/kernel/shapes/surface_point.hpp"

namespace lambent::kernel {

/// A texture's sampler state.
struct TexelFormat {
  Wrap wrap_u;
  Wrap wrap_v;
  TextureFilter filter;
  bool srgb;  ///< For 8 bits only. Colour is decoded before it is filtered, and alpha never.

  // NOLINTNEXTLINE(readability-implicit-bool-conversion): it is in code that the compiler writes.
  friend constexpr auto operator<=>(const TexelFormat&, const TexelFormat&) = default;
};

/// The host's stand-in for a texture object. One of its three arrays has the texels.
struct HostTexture {
  ConstSpan<Rgba8> texels;
  uint32_t width;
  uint32_t height;
  TexelFormat format;
  ConstSpan<Rgba16> texels_of_16_bits{};
  ConstSpan<Vec4> float_texels{};

  Vec4 fetch(Vec2 uv) const {
    const float x = position(uv.x, width, format.wrap_u);
    const float y = position(uv.y, height, format.wrap_v);
    if (format.filter == TextureFilter::nearest) return texel(std::floor(x), std::floor(y));
    const float left = std::floor(x - 0.5f);
    const float top = std::floor(y - 0.5f);
    const float across = x - 0.5f - left;
    return mix(mix(texel(left, top), texel(left + 1, top), across),
               mix(texel(left, top + 1), texel(left + 1, top + 1), across), y - 0.5f - top);
  }

 private:
  // In texels, folded into the bitmap.
  static float position(float coordinate, uint32_t size, Wrap wrap) {
    if (wrap == Wrap::repeat) coordinate -= std::floor(coordinate);
    if (wrap == Wrap::mirror) coordinate = std::abs(coordinate - 2 * std::round(coordinate / 2));
    return clamp(coordinate, 0.0f, one_below_one) * static_cast<float>(size);
  }

  // The filter reaches at most one texel past an edge.
  static uint32_t index(float whole, uint32_t size, Wrap wrap) {
    if (whole < 0) return wrap == Wrap::repeat ? size - 1 : 0;
    if (whole >= static_cast<float>(size)) return wrap == Wrap::repeat ? 0 : size - 1;
    return static_cast<uint32_t>(whole);
  }

  Vec4 texel(float x, float y) const {
    const uint32_t at = index(y, height, format.wrap_v) * width + index(x, width, format.wrap_u);
    if (!texels.empty()) return decode(texels[at]);
    if (!float_texels.empty()) return float_texels[at];
    const auto fraction = [](float code) { return code / 65535; };
    const auto [red, green, blue, alpha] = texels_of_16_bits[at];
    return {fraction(red), fraction(green), fraction(blue), fraction(alpha)};
  }

  Vec4 decode(Rgba8 value) const {
    static const auto decoded = [] {
      std::array<std::array<float, 256>, 2> tables{};
      for (size_t code = 0; code < 256; ++code) {
        tables[0][code] = static_cast<float>(code) / 255;
        tables[1][code] = srgb_to_linear(tables[0][code]);
      }
      return tables;
    }();
    const auto& color = decoded[format.srgb ? 1 : 0];
    return {color[value.r], color[value.g], color[value.b], decoded[0][value.a]};
  }
};

/// A bitmap in one format, ready to be read on the device that runs the kernel.
union TextureHandle {
  uint64_t cuda;
  const HostTexture* host;
};

/// One use of a texture by a material.
struct alignas(16) TextureUse {
  UvTransform transform;
  uint32_t handle;
  Channel channel;
  uint8_t uv_set;
  Rgb low;  ///< The parameter's value where the texture is black.
};

template <class T>
struct Textured {
  T value;
  uint32_t texture = no_index;
};

struct NormalMap {
  uint32_t texture = no_index;
  float scale = 1;
};

#ifdef __CUDACC__
/// Out of line, because lanes may hold different textures, and each inlined copy of the loop over
/// them costs the megakernel registers. With this call it spills none.
__device__ __noinline__ inline float4 fetch_texel(cudaTextureObject_t texture, float u, float v) {
  return tex2D<float4>(texture, u, v);
}
#endif

/// Evaluates a material's parameters at one point.
template <Features F>
struct TextureReader {
  ConstSpan<TextureUse> uses;
  ConstSpan<TextureHandle> handles;
  SurfaceAttributes attributes;

  LAMBENT_PORTABLE Rgb operator()(const Textured<Rgb>& color) const {
    if (!has(F, feature::textures) || color.texture == no_index) return color.value;
    const TextureUse use = uses[color.texture];
    return use.low + (color.value - use.low) * fetch(use).xyz();
  }

  LAMBENT_PORTABLE float operator()(const Textured<float>& number) const {
    if (!has(F, feature::textures) || number.texture == no_index) return number.value;
    const TextureUse use = uses[number.texture];
    const Vec4 texel = fetch(use);
    return mix(
        use.low.x, number.value,
        use.channel == Channel::alpha ? texel.w : texel.xyz()[static_cast<int>(use.channel)]);
  }

  /// In the tangent frame, and of any length.
  LAMBENT_PORTABLE Vec3 operator()(const NormalMap& map) const {
    if (map.texture == no_index) return {0, 0, 1};
    return (fetch(uses[map.texture]).xyz() * 2 - Vec3::all(1)) * Vec3{map.scale, map.scale, 1};
  }

  LAMBENT_PORTABLE Vec4 fetch(const TextureUse& use) const {
    const Vec2 uv = use.transform(
        has(F, feature::surface_detail) && use.uv_set == 1 ? attributes.second_uv : attributes.uv);
#ifdef __CUDA_ARCH__
    const float4 texel = fetch_texel(handles[use.handle].cuda, uv.x, uv.y);
    return {texel.x, texel.y, texel.z, texel.w};
#else
    return handles[use.handle].host->fetch(uv);
#endif
  }
};

}  // namespace lambent::kernel
