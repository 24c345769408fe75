#include "lambent/io/image/png.hpp"

#include <fmt/core.h>
#include <stb_image_write.h>

#include "lambent/base/error.hpp"
#include "lambent/io/image/packed_rgb.hpp"

namespace lambent {

void check_png_size(Size size) {
  // stb doubles its output buffer, and the `int` that holds its size overflows after 3 * 2^29
  // bytes. Noise grows by an eighth in that buffer.
  constexpr uint64_t most_bytes = 1'400'000'000;
  if (3 * size.area() + size.height <= most_bytes) return;
  throw InputError(fmt::format("{}x{} is too large for PNG, which holds {} megapixels; use .exr",
                               size.width, size.height, most_bytes / 3'000'000));
}

std::string encode_png(const Bitmap& bitmap) {
  const auto append = [](void* context, void* data, int count) {
    static_cast<std::string*>(context)->append(static_cast<const char*>(data), count);
  };
  const int width = static_cast<int>(bitmap.width());
  const int height = static_cast<int>(bitmap.height());
  const std::string pixels = packed_rgb(bitmap);
  std::string bytes;
  if (stbi_write_png_to_func(append, &bytes, width, height, 3, pixels.data(), 3 * width) == 0) {
    throw SystemError("there is not enough memory to encode a PNG");
  }
  return bytes;
}

}  // namespace lambent
