#include "lambent/io/image/stored_image.hpp"

#include <algorithm>

#include "lambent/io/image/limits.hpp"

namespace lambent {
namespace {

Image crop_and_pad(const Image& pixels, DisplayWindow window) {
  const Size size = check_size(window.width, window.height);
  limits::display_window_pixels.for_bytes(pixels.pixels().size_bytes()).check(size.area());
  Image image(size);
  const auto left = max<int64_t>(window.left, 0);
  const auto right = min<int64_t>(window.left + window.width, pixels.width());
  const auto bottom = min<int64_t>(window.top + window.height, pixels.height());
  for (auto y = max<int64_t>(window.top, 0); y < bottom; ++y) {
    std::copy_n(&pixels.at(left, y), right - left, &image.at(left - window.left, y - window.top));
  }
  return image;
}

}  // namespace

Image interpret(StoredImage stored) {
  const Transform& to_radiance = stored.to_radiance;
  if (to_radiance != Transform{}) {
    const Rgb white = to_float(to_radiance.vector({1, 1, 1}));
    if (!is_finite(white) || is_black(white)) {
      throw InputError("the header's exposure or colour space is out of range");
    }
    for (Rgb& pixel : stored.pixels.pixels())
      pixel = to_float(to_radiance.vector(to_double(pixel)));
  }
  if (stored.display_window) return crop_and_pad(stored.pixels, *stored.display_window);
  return std::move(stored.pixels);
}

}  // namespace lambent
