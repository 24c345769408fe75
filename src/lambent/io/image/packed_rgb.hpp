#pragma once

#include <string>

#include "lambent/image/image.hpp"

namespace lambent {

/// Three bytes a pixel, as PNG and PPM store them.
inline std::string packed_rgb(const Bitmap& bitmap) {
  std::string bytes(3 * bitmap.size().area(), 0);
  auto next = bytes.begin();
  for (const Rgba8 pixel : bitmap.pixels()) {
    for (const uint8_t channel : {pixel.r, pixel.g, pixel.b}) *next++ = static_cast<char>(channel);
  }
  return bytes;
}

}  // namespace lambent
