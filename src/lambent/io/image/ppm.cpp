#include "lambent/io/image/ppm.hpp"

#include <fmt/core.h>

#include "lambent/io/image/byte_reader.hpp"
#include "lambent/io/image/limits.hpp"
#include "lambent/io/image/packed_rgb.hpp"

namespace lambent {

bool is_ppm(std::string_view bytes) { return bytes.starts_with("P6") || bytes.starts_with("P5"); }

Bitmap decode_ppm(std::string_view bytes) {
  ByteReader reader(bytes);
  const bool grey = reader.take(2) == "P5";
  const auto width = reader.number<int64_t>("width");
  const auto height = reader.number<int64_t>("height");
  const uint32_t white = reader.number<uint16_t>("maximum value");
  if (white == 0) throw InputError("the maximum value is 0");
  reader.take(1);

  const bool wide = white > 255;
  const auto sample = [&] {
    uint32_t value = reader.byte();
    if (wide) value = value << 8 | reader.byte();
    return static_cast<uint8_t>((min(value, white) * 255 + white / 2) / white);
  };
  const Packing packing{.bytes = uint64_t{grey ? 1U : 3U} * (wide ? 2 : 1)};
  Bitmap bitmap(check_claimed_size(width, height, reader.rest().size(), packing));
  for (Rgba8& pixel : bitmap.pixels()) {
    const uint8_t first = sample();
    pixel = grey ? Rgba8{first, first, first, 255} : Rgba8{first, sample(), sample(), 255};
  }
  return bitmap;
}

std::string encode_ppm(const Bitmap& bitmap) {
  return fmt::format("P6\n{} {}\n255\n", bitmap.width(), bitmap.height()) + packed_rgb(bitmap);
}

std::string encode_ppm(const Codes& codes) {
  return fmt::format("{}\n# offset {}\n# scale {}\n{} {}\n65535\n",
                     codes.channels == 1 ? "P5" : "P6", codes.offset, codes.scale, codes.size.width,
                     codes.size.height) +
         codes.bytes;
}

}  // namespace lambent
