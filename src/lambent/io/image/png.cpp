#include "lambent/io/image/png.hpp"

#include <fmt/core.h>
#include <stb_image_write.h>

#include "lambent/base/error.hpp"
#include "lambent/io/image/packed_rgb.hpp"

namespace lambent {

void check_png_size(Size size, bool with_alpha) {
  // stb doubles its output buffer, and the `int` that holds its size overflows after 3 * 2^29
  // bytes. Noise grows by an eighth in that buffer.
  constexpr uint64_t most_bytes = 1'400'000'000;
  const uint64_t channels = with_alpha ? 4 : 3;
  if (channels * size.area() + size.height <= most_bytes) return;
  throw InputError(fmt::format("{}x{} is too large for PNG, which holds {} megapixels; use .exr",
                               size.width, size.height, most_bytes / channels / 1'000'000));
}

std::string encode_png(const Bitmap& bitmap, bool with_alpha) {
  const auto append = [](void* context, void* data, int count) {
    static_cast<std::string*>(context)->append(static_cast<const char*>(data), count);
  };
  const int width = static_cast<int>(bitmap.width());
  const int height = static_cast<int>(bitmap.height());
  const int channels = with_alpha ? 4 : 3;
  const std::string rgb = with_alpha ? std::string() : packed_rgb(bitmap);
  const void* pixels = with_alpha ? static_cast<const void*>(bitmap.pixels().data()) : rgb.data();
  std::string bytes;
  if (stbi_write_png_to_func(append, &bytes, width, height, channels, pixels, channels * width) ==
      0) {
    throw SystemError("there is not enough memory to encode a PNG");
  }
  return bytes;
}

}  // namespace lambent
