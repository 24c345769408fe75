#include "lambent/io/image/codecs.hpp"

#include <array>
#include <locale>
#include <span>
#include <sstream>
#include <vector>

#include "lambent/io/image/byte_reader.hpp"
#include "lambent/io/image/limits.hpp"
#include "lambent/io/image/stored_image.hpp"

namespace lambent {
namespace {

// Three mantissas and the exponent that they share.
using Rgbe = std::array<uint8_t, 4>;

// A run takes two bytes in each of the four channels.
constexpr Packing longest_runs{.pixels = 127, .bytes = 8};

// The numbers that a line such as "EXPOSURE= 2" assigns, if it starts with `name` and has enough.
template <size_t N>
std::optional<std::array<float, N>> assigned(std::string_view name, std::string_view line) {
  if (!line.starts_with(name)) return std::nullopt;
  std::istringstream text{std::string(line.substr(name.size()))};
  text.imbue(std::locale::classic());
  std::array<float, N> numbers{};
  for (float& number : numbers) text >> number;
  return text ? std::optional(numbers) : std::nullopt;
}

// What the pixels were multiplied by, according to this line. Some writers put 0 for "unknown".
Vec3d gain_in(std::string_view line) {
  Vec3d gain{1, 1, 1};
  if (const auto all = assigned<1>("EXPOSURE=", line)) gain = Vec3d::all((*all)[0]);
  if (const auto each = assigned<3>("COLORCORR=", line))
    gain = {(*each)[0], (*each)[1], (*each)[2]};
  return min_component(gain) > 0 ? gain : Vec3d{1, 1, 1};
}

// Returns the map from stored values to radiance.
Transform read_header(ByteReader& reader) {
  Vec3d gain{1, 1, 1};
  Chromaticities space;
  for (std::string_view line = reader.line(); !line.empty(); line = reader.line()) {
    if (line.starts_with("FORMAT=") && line.find("32-bit_rle_rgbe") == std::string_view::npos) {
      throw InputError("only RGBE pixels are supported, not " + in_quotes(line));
    }
    gain *= gain_in(line);
    if (const auto primaries = assigned<8>("PRIMARIES=", line)) {
      const std::array<float, 8>& xy = *primaries;
      space = {{xy[0], xy[1]}, {xy[2], xy[3]}, {xy[4], xy[5]}, {xy[6], xy[7]}};
    }
  }
  return to_rec709(space) * Transform::scaling(Vec3d::all(1) / gain);
}

Size read_resolution(ByteReader& reader) {
  const auto side = [&](std::string_view axis, std::string_view what) {
    if (reader.word() != axis) throw InputError("only the pixel order -Y +X is supported");
    return reader.number<int64_t>(what);
  };
  const int64_t height = side("-Y", "height");
  const int64_t width = side("+X", "width");
  reader.line();
  return check_claimed_size(width, height, reader.rest().size(), longest_runs);
}

Rgbe read_pixel(ByteReader& reader) {
  return {reader.byte(), reader.byte(), reader.byte(), reader.byte()};
}

void read_runs(ByteReader& reader, std::span<Rgbe> row, size_t channel) {
  while (!row.empty()) {
    const uint8_t code = reader.byte();
    const bool repeats = code > 128;
    const size_t count = repeats ? code - 128 : code;
    if (count == 0 || count > row.size()) throw InputError("a run of pixels has a bad length");
    const uint8_t repeated = repeats ? reader.byte() : 0;
    for (Rgbe& pixel : row.first(count)) pixel[channel] = repeats ? repeated : reader.byte();
    row = row.subspan(count);
  }
}

void read_row(ByteReader& reader, std::span<Rgbe> row) {
  // A compressed row starts with a mark that no pixel can be: its largest mantissa is below 128.
  const Rgbe first = read_pixel(reader);
  const bool may_be_compressed = row.size() >= 8 && row.size() < 32768;
  if (may_be_compressed && first[0] == 2 && first[1] == 2 && first[2] < 128) {
    if (first[2] * size_t{256} + first[3] != row.size()) throw InputError("a row has a bad length");
    for (size_t channel = 0; channel < first.size(); ++channel) read_runs(reader, row, channel);
  } else {
    row.front() = first;
    for (Rgbe& pixel : row.subspan(1)) pixel = read_pixel(reader);
  }
}

// Radiance itself adds a half to each mantissa. Without it, 1 reads back as 1 and 0 as 0.
Rgb to_rgb(Rgbe pixel) {
  const auto [red, green, blue, exponent] = pixel;
  const double unit = exponent == 0 ? 0 : std::ldexp(1.0, exponent - 128 - 8);
  return to_float({red * unit, green * unit, blue * unit});
}

}  // namespace

bool is_radiance(std::string_view bytes) { return bytes.starts_with("#?"); }

Size radiance_size(std::string_view bytes) {
  ByteReader reader(bytes);
  read_header(reader);
  return read_resolution(reader);
}

StoredImage decode_radiance(std::string_view bytes) {
  ByteReader reader(bytes);
  const Transform to_radiance = read_header(reader);
  Image image(read_resolution(reader));
  std::vector<Rgbe> row(image.width());
  for (uint32_t y = 0; y < image.height(); ++y) {
    read_row(reader, row);
    for (uint32_t x = 0; x < image.width(); ++x) image.at(x, y) = to_rgb(row[x]);
  }
  return {std::move(image), to_radiance};
}

}  // namespace lambent
