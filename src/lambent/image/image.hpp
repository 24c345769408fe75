// Pictures in memory.
#pragma once

#include <span>
#include <vector>

#include "lambent/base/color.hpp"

namespace lambent {

struct Size {
  uint32_t width = 0;
  uint32_t height = 0;

  uint64_t area() const { return uint64_t{width} * height; }
  friend bool operator==(Size, Size) = default;
};

/// Pixels in rows, from the top left.
template <class Pixel>
class Raster {
 public:
  Raster() = default;
  explicit Raster(Size size, Pixel fill = {}) : size_(size), pixels_(size.area(), fill) {}

  Size size() const { return size_; }
  uint32_t width() const { return size_.width; }
  uint32_t height() const { return size_.height; }

  Pixel& at(uint32_t x, uint32_t y) { return pixels_[uint64_t{y} * size_.width + x]; }
  const Pixel& at(uint32_t x, uint32_t y) const { return pixels_[uint64_t{y} * size_.width + x]; }
  std::span<Pixel> pixels() { return pixels_; }
  std::span<const Pixel> pixels() const { return pixels_; }

  friend bool operator==(const Raster&, const Raster&) = default;

 private:
  Size size_;
  std::vector<Pixel> pixels_;
};

/// Linear light.
using Image = Raster<Rgb>;
/// Coverage from 0 to 1. One with no pixels stands for an opaque picture.
using Alpha = Raster<float>;
/// Eight bits a channel: most textures, or a picture encoded for a display.
using Bitmap = Raster<Rgba8>;

}  // namespace lambent
