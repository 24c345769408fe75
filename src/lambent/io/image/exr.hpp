// OpenEXR.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "lambent/base/transform.hpp"
#include "lambent/image/aov.hpp"
#include "lambent/io/image/stored_image.hpp"

namespace lambent {

bool is_exr(std::string_view bytes);
/// Of the data or the display window, whichever has more pixels.
Size exr_size(std::string_view bytes);
/// The first part, from its RGB or its luminance channels.
StoredImage decode_exr(std::string_view bytes);
/// Of the same pixels. It is empty if the file has no channel A.
Alpha decode_exr_alpha(std::string_view bytes);

struct ExrCamera {
  Transform to_world;
  double width, height;  ///< Of the picture at unit distance, or at any if it is orthographic.
  bool is_orthographic;
  /// Where its axis meets the picture, from (0, 0) at the top left to (1, 1).
  double principal_x = 0.5, principal_y = 0.5;
};

/// What goes into the header.
struct ExrNotes {
  std::optional<ExrCamera> camera;
  std::map<std::string, std::string> texts;
};

/// Lossless: 32-bit floats, because halves end below the brightness of a sun.
std::string encode_exr(const Image& image, const Alpha& alpha = {},
                       std::span<const AovImage> aovs = {}, const ExrNotes& notes = {});

}  // namespace lambent
