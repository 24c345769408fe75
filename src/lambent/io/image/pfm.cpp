#include "lambent/io/image/pfm.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include "lambent/io/image/byte_reader.hpp"
#include "lambent/io/image/limits.hpp"

namespace lambent {
namespace {

float read_float(ByteReader& reader, std::endian order) {
  std::array<char, sizeof(float)> bytes{};
  reader.take(bytes.size()).copy(bytes.data(), bytes.size());
  if (order != std::endian::native) std::ranges::reverse(bytes);
  return std::bit_cast<float>(bytes);
}

std::string pfm_file(std::string_view kind, Size size, std::span<const std::byte> pixels) {
  std::string bytes = fmt::format("{}\n{} {}\n{}\n", kind, size.width, size.height,
                                  std::endian::native == std::endian::little ? "-1.0" : "1.0");
  bytes.reserve(bytes.size() + pixels.size());
  const size_t row_bytes = pixels.size() / size.height;
  for (size_t y = size.height; y-- > 0;) {
    bytes.append(reinterpret_cast<const char*>(&pixels[y * row_bytes]), row_bytes);
  }
  return bytes;
}

struct PfmHeader {
  Size size;
  bool is_grey;
  std::endian order;
};

PfmHeader take_pfm_header(ByteReader& reader) {
  const bool is_grey = reader.take(2) == "Pf";
  const auto width = reader.number<int64_t>("width");
  const auto height = reader.number<int64_t>("height");
  // The scale's magnitude only names the samples' unit; its sign gives their byte order.
  const auto scale = reader.number<double>("scale");
  if (scale == 0 || !std::isfinite(scale)) throw InputError("the scale must be finite and not 0");
  reader.take(reader.rest().starts_with("\r\n") ? 2 : 1);
  const Packing packing{.bytes = is_grey ? sizeof(float) : sizeof(Rgb)};
  return {check_claimed_size(width, height, reader.rest().size(), packing), is_grey,
          scale < 0 ? std::endian::little : std::endian::big};
}

}  // namespace

bool is_pfm(std::string_view bytes) { return bytes.starts_with("PF") || bytes.starts_with("Pf"); }

Size pfm_size(std::string_view bytes) {
  ByteReader reader(bytes);
  return take_pfm_header(reader).size;
}

Image decode_pfm(std::string_view bytes) {
  ByteReader reader(bytes);
  const PfmHeader header = take_pfm_header(reader);
  const auto sample = [&] { return read_float(reader, header.order); };
  Image image(header.size);
  for (uint32_t y = image.height(); y-- > 0;) {
    for (uint32_t x = 0; x < image.width(); ++x) {
      image.at(x, y) = header.is_grey ? Rgb::all(sample()) : Rgb{sample(), sample(), sample()};
    }
  }
  return image;
}

std::string encode_pfm(const Image& image) {
  return pfm_file("PF", image.size(), std::as_bytes(image.pixels()));
}

std::string encode_pfm(const AovImage& aov_image) {
  if (aov_image.channel_count() > 1) return encode_pfm(aov_image.as_image());
  return pfm_file("Pf", aov_image.size, std::as_bytes(std::span(aov_image.values)));
}

}  // namespace lambent
