// From linear light to the 8-bit sRGB that a display takes.
#pragma once

#include <array>
#include <string_view>

#include "lambent/image/image.hpp"

namespace lambent {

enum class ToneMap : uint8_t { agx, neutral, srgb };
inline constexpr std::array<std::string_view, 3> tone_map_names{"agx", "neutral", "srgb"};

struct Display {
  float exposure = 0;  ///< In stops.
  ToneMap tone_map = ToneMap::agx;

  friend bool operator==(Display, Display) = default;
};

/// Exposes, tone maps and encodes. The result is opaque. NaN and negative channels count as 0.
Bitmap to_display(const Image& image, Display display);
/// The same for an image that is premultiplied by `alpha`. The result is not premultiplied.
Bitmap to_display(Image image, const Alpha& alpha, Display display);

}  // namespace lambent
