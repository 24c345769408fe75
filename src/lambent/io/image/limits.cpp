#include "lambent/io/image/limits.hpp"

#include <fmt/core.h>

#include "lambent/base/error.hpp"

namespace lambent {

void check_sides(int64_t width, int64_t height) {
  if (min(width, height) >= 1 && max(width, height) <= limits::longest_image_side) return;
  throw InputError(fmt::format("the size is {}x{}, but each side must be from 1 to {}", width,
                               height, limits::longest_image_side));
}

Size check_size(int64_t width, int64_t height) {
  check_sides(width, height);
  if (width * height > limits::most_image_pixels) {
    throw InputError(fmt::format("the size is {}x{}, past the limit of {} pixels", width, height,
                                 limits::most_image_pixels));
  }
  return {static_cast<uint32_t>(width), static_cast<uint32_t>(height)};
}

Size check_claimed_size(int64_t width, int64_t height, size_t byte_count, Packing packing) {
  const Size size = check_size(width, height);
  if (size.area() * packing.bytes > byte_count * packing.pixels) {
    throw InputError(fmt::format("the file is truncated: {} bytes cannot hold {}x{} pixels",
                                 byte_count, width, height));
  }
  return size;
}

}  // namespace lambent
