// Mitsuba's dense grids: a header of 48 bytes, and then floats.
#include <fmt/core.h>

#include <cstring>

#include "lambent/io/image/byte_reader.hpp"
#include "lambent/io/volume/volume.hpp"

namespace lambent {

Grid decode_vol(std::string_view bytes, const std::optional<WorldBounds>& box) {
  struct Header {
    std::array<char, 4> magic;
    uint32_t encoding;
    std::array<uint32_t, 3> size;
    uint32_t channels;
    Bounds box;
  };
  ByteReader reader(bytes);
  const auto header = reader.little_endian<Header>();
  if (!bytes.starts_with("VOL\3")) throw InputError("this is not version 3 of Mitsuba's VOL");
  if (header.encoding != 1) throw InputError("its values are not 32-bit floats");
  if (header.channels != 1 && header.channels != 3)
    throw InputError(fmt::format("it has {} channels, and not 1 or 3", header.channels));
  const double count = 1.0 * header.size[0] * header.size[1] * header.size[2] * header.channels;
  if (count * sizeof(float) > static_cast<double>(reader.rest().size())) {
    throw InputError(fmt::format("the file is truncated: it cannot hold {}x{}x{} voxels",
                                 header.size[0], header.size[1], header.size[2]));
  }
  std::vector<float> values(static_cast<size_t>(count));
  reader.rest().copy(reinterpret_cast<char*>(values.data()), std::span(values).size_bytes());
  return make_grid(
      {header.size, header.channels, values},
      box.value_or(WorldBounds{to_double(header.box.low), to_double(header.box.high)}));
}

}  // namespace lambent
