// Developing: from the film's sums to the bytes that a file or an array holds. The host and a GPU
// give the same bytes, so it uses tables and no function whose rounding could differ.
#pragma once

#include <bit>

#include "lambent/kernel/film/denoiser_pixel.hpp"
#include "lambent/kernel/film/film.hpp"
#include "lambent/kernel/intrinsics.hpp"

namespace lambent {

/// The linear value that looks halfway between black and white.
inline constexpr float middle_grey = 0.18f;

/// A renderer replaces `automatic` with the curve that suits its scene. With no scene it is AgX.
enum class ToneMap : uint8_t { agx, neutral, srgb, automatic };

namespace kernel {
namespace curves {
using Real = double;
LAMBENT_PORTABLE Rgb grey(float value) { return Rgb::all(value); }
#include "lambent/kernel/film/tone_curves.hpp"
}  // namespace curves

/// `tone_tables` in image/tone_map.hpp fills it.
struct ToneTables {
  // A float's bits grow as its logarithm does, so they index a table with 256 entries to a stop.
  // Between entries AgX's sigmoid is straight to within 1e-6.
  static constexpr float agx_black = middle_grey / 1024;
  static constexpr float agx_white = middle_grey * 90.509668f;
  static constexpr uint32_t agx_spacing = 1U << 15;
  static constexpr uint32_t agx_first = std::bit_cast<uint32_t>(agx_black) / agx_spacing;
  static constexpr uint32_t agx_last = std::bit_cast<uint32_t>(agx_white) / agx_spacing + 1;
  // The narrowest sRGB code spans 1 / (12.92 * 255), more than a bucket, so a bucket meets two at
  // most.
  static constexpr uint32_t srgb_buckets = 4096;

  std::array<float, agx_last - agx_first + 1> agx_sigmoid;
  std::array<uint8_t, srgb_buckets + 1> srgb_first_code;
  std::array<double, 256> srgb_code_end;

  /// The code that rounding the exact transfer function would give. It clips to [0, 1].
  LAMBENT_PORTABLE uint8_t srgb_code(float linear) const {
    const float clipped = clamp(linear, 0.0f, 1.0f);
    const uint8_t code = srgb_first_code[static_cast<uint32_t>(clipped * srgb_buckets)];
    return clipped >= srgb_code_end[code] ? code + 1 : code;
  }

  /// Opaque. NaN and negative channels count as 0.
  LAMBENT_PORTABLE Rgba8 tone_mapped(Rgb light, ToneMap tone_map) const {
    // Far past where every curve is white, and far enough from overflow for their arithmetic.
    light = min(max(light, Rgb{}), Rgb::all(1e20f));
    if (tone_map == ToneMap::neutral) light = curves::pbr_neutral(light);
    if (tone_map == ToneMap::neutral || tone_map == ToneMap::srgb) {
      return {srgb_code(light.x), srgb_code(light.y), srgb_code(light.z), 255};
    }
    const Rgb inset = curves::agx_inset(light);
    const Rgb shown = curves::agx_outset({agx(inset.x), agx(inset.y), agx(inset.z)});
    const auto code = [](float value) {
      return static_cast<uint8_t>(std::rint(clamp(value, 0.0f, 1.0f) * 255));
    };
    return {code(shown.x), code(shown.y), code(shown.z), 255};
  }

 private:
  LAMBENT_PORTABLE float agx(float linear) const {
    const uint32_t bits = float_to_bits(clamp(linear, agx_black, agx_white));
    const uint32_t index = bits / agx_spacing - agx_first;
    const float fraction = static_cast<float>(bits % agx_spacing) / agx_spacing;
    return mix(agx_sigmoid[index], agx_sigmoid[index + 1], fraction);
  }
};

/// It blends the sRGB codes, as a program does that is given the picture with its alpha.
LAMBENT_PORTABLE Rgba8 blended_over(Rgba8 pixel, Rgba8 background) {
  const auto blend = [&](uint32_t front, uint32_t back) {
    return static_cast<uint8_t>((front * pixel.a + back * (255 - pixel.a) + 127) / 255);
  };
  return {blend(pixel.r, background.r), blend(pixel.g, background.g), blend(pixel.b, background.b),
          pixel.a};
}

/// How a pixel's numbers are stored.
struct Encoding {
  enum class Kind : uint8_t {
    floats,
    display,  ///< A byte each: tone-mapped sRGB, and with four channels, alpha.
    codes     ///< 16 bits each, with the high byte first, as PNG and PPM have them.
  };
  static constexpr uint32_t last_code = 65535;

  Kind kind = Kind::floats;
  uint32_t channels = 4;
  // For `display`.
  ToneMap tone_map = ToneMap::srgb;
  float gain = 1;
  bool is_premultiplied = false;  ///< The input is; the output never is.
  Rgba8 background{};  ///< Unless its alpha is 0, the colours are blended over it. Alpha stays.
  // For `codes`. A value is `offset + scale * code`.
  double offset = 0;
  double scale = 1;
  uint32_t used_channels = 0;  ///< The others are 0.
  bool splits_ids = false;     ///< The low half is in the first channel, the high in the second.

  LAMBENT_PORTABLE uint32_t bytes_per_pixel() const {
    return channels * (kind == Kind::floats ? 4 : kind == Kind::codes ? 2 : 1);
  }

  /// `to` is aligned for floats if it is to hold them.
  LAMBENT_PORTABLE void encode(Vec4 value, const ToneTables& tables, uint8_t* to) const {
    if (kind == Kind::display) {
      Rgb light = value.xyz();
      if (is_premultiplied && value.w > 0) light *= 1 / value.w;
      Rgba8 pixel = tables.tone_mapped(light * gain, tone_map);
      pixel.a = static_cast<uint8_t>(std::round(value.w * 255));
      if (background.a != 0) pixel = blended_over(pixel, background);
      if (channels == 4) {
        *reinterpret_cast<Rgba8*>(to) = pixel;
      } else {
        to[0] = pixel.r;
        to[1] = pixel.g;
        to[2] = pixel.b;
      }
      return;
    }
    const auto id = static_cast<uint32_t>(splits_ids ? value.x : 0);
    const std::array numbers{value.x, value.y, value.z, value.w};
    for (size_t i = 0; i < channels; ++i) {
      if (kind == Kind::floats) {
        reinterpret_cast<float*>(to)[i] = numbers[i];
        continue;
      }
      uint32_t code = i < used_channels ? code_of(numbers[i]) : 0;
      if (splits_ids && i < 2) code = id >> (16 * i);
      to[2 * i] = static_cast<uint8_t>(code >> 8);
      to[2 * i + 1] = static_cast<uint8_t>(code);
    }
  }

 private:
  LAMBENT_PORTABLE uint32_t code_of(float value) const {
    return static_cast<uint32_t>(clamp(std::round((value - offset) / scale), 0.0, 1.0 * last_code));
  }
};

/// One image that a film gives.
struct Output {
  enum class Source : uint8_t {
    color,  ///< With the coverage as its fourth number.
    alpha,
    aov,
    denoiser  ///< A DenoiserPixel, which counts as so many floats. Rays are traced for it.
  };

  Source source = Source::color;
  Encoding encoding{};
  Aov aov{};

  /// Of a DenoiserPixel that has been through the denoiser. Only for the colour and the alpha.
  LAMBENT_PORTABLE Vec4 value_of(const DenoiserPixel& pixel) const {
    return source == Source::alpha ? Vec4{pixel.result().w} : pixel.result();
  }

  /// Not for `denoiser`.
  LAMBENT_PORTABLE Vec4 value_at(const Film& film, uint32_t pixel) const {
    const FilmPixel color = film.at(color_plane, pixel);
    if (source == Source::alpha) return {color.coverage()};
    Vec3 value{};
    if (source == Source::color) {
      value = color.mean();
    } else if (aov == Aov::variance) {
      value = to_float(variance_of(color, film.squares_at(pixel)));
    } else if (aov == Aov::samples) {
      value.x = static_cast<float>(color.count);
    } else {
      value = film.at(film.setup.plane_of(aov), pixel).mean();
    }
    return {value.x, value.y, value.z, source == Source::color ? color.coverage() : 1};
  }
};

}  // namespace kernel
}  // namespace lambent
