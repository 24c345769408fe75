// From linear light to the 8-bit sRGB that a display takes.
#pragma once

#include <array>
#include <string_view>

#include "lambent/image/image.hpp"

namespace lambent {

/// A renderer replaces `automatic` with the curve that suits its scene. With no scene it is AgX.
enum class ToneMap : uint8_t { agx, neutral, srgb, automatic };
inline constexpr std::array<std::string_view, 4> tone_map_names{"agx", "neutral", "srgb", "auto"};

struct Display {
  float exposure = 0;  ///< In stops.
  ToneMap tone_map = ToneMap::automatic;

  friend bool operator==(Display, Display) = default;
};

/// Exposes, tone maps and encodes. The result is opaque. NaN and negative channels count as 0.
Bitmap to_display(const Image& image, Display display);
/// The same for an image that is premultiplied by `alpha`. The result is not premultiplied.
Bitmap to_display(Image image, const Alpha& alpha, Display display);

}  // namespace lambent
