// A file's pixels, and what its header says that they mean.
#pragma once

#include <optional>

#include "lambent/base/transform.hpp"
#include "lambent/image/image.hpp"

namespace lambent {

/// A rectangle in pixels, from the top left of those that are stored.
struct DisplayWindow {
  int64_t left, top, width, height;
};

struct StoredImage {
  Image pixels;
  Transform to_radiance;  ///< From a stored value to linear Rec. 709.
  /// The bounds of the picture, if they are not those of `pixels`. The two overlap.
  std::optional<DisplayWindow> display_window;
  bool is_cube_map = false;  ///< In OpenEXR's layout: six faces, one below the other.
};

/// The picture in linear Rec. 709, black where no pixel is stored. Throws InputError with the
/// reason alone.
Image interpret(StoredImage stored);

}  // namespace lambent
