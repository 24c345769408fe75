// Files from the web break PNG's rules for chunks in many harmless ways, some of which libspng
// refuses. So it is given a tidy copy with only the chunks that the pixels depend on. It then never
// spends time or memory on profiles and texts, either.
#include "lambent/io/image/png.hpp"

#include <fmt/core.h>
#include <spng.h>

#include <memory>
#include <optional>

#include "lambent/base/checked.hpp"
#include "lambent/io/image/byte_reader.hpp"
#include "lambent/io/image/codecs.hpp"
#include "lambent/io/image/limits.hpp"
#include "lambent/io/image/png_chunks.hpp"

namespace lambent {
namespace {

// One bit a pixel, deflated.
constexpr Packing tightest_png_packing{.pixels = 8 * best_deflate_ratio};

[[noreturn]] void refuse_png(std::string_view cause) {
  throw InputError(fmt::format("the PNG image is truncated or damaged: {}", cause));
}

struct PngChunk {
  std::string_view type, data;
  uint32_t crc;

  /// A reader may skip such a chunk. Its type starts with a letter in lower case.
  bool is_ancillary() const { return (type[0] & 0x20) != 0; }
  bool has_right_crc() const { return crc == png_crc(type, data); }
};

/// Nothing, unless a whole chunk follows.
std::optional<PngChunk> take_png_chunk(ByteReader& reader) {
  constexpr size_t framing_bytes = 12;
  if (reader.rest().size() < framing_bytes) return std::nullopt;
  const size_t room = reader.rest().size() - framing_bytes;
  const auto length = reader.big_endian<uint32_t>();
  if (length > room) return std::nullopt;
  return PngChunk{reader.take(4), reader.take(length), reader.big_endian<uint32_t>()};
}

struct PngHeader {
  PngChunk chunk;
  Size size;
  uint8_t bit_depth, color_type;
  bool is_cgbi;           ///< Apple's variant, whose pixels are deflated without zlib's header.
  std::string_view rest;  ///< The chunks that follow.
};

PngHeader parse_png_header(std::string_view bytes) {
  ByteReader reader(bytes.substr(png_signature.size()));
  std::optional<PngChunk> chunk = take_png_chunk(reader);
  const bool is_cgbi = chunk && chunk->type == "CgBI";
  if (is_cgbi) chunk = take_png_chunk(reader);
  if (!chunk || chunk->type != "IHDR" || chunk->data.size() != 13) refuse_png("it has no header");

  ByteReader fields(chunk->data);
  const auto width = fields.big_endian<uint32_t>();
  const auto height = fields.big_endian<uint32_t>();
  return {.chunk = *chunk,
          .size = check_claimed_size(width, height, bytes.size(), tightest_png_packing),
          .bit_depth = fields.byte(),
          .color_type = fields.byte(),
          .is_cgbi = is_cgbi,
          .rest = reader.rest()};
}

struct PngContents {
  std::string palette, transparency, stream;
  bool has_wrong_stream_crc = false;
};

// It reads up to IEND, or to whatever stands in its place. libspng tells if pixels are missing.
PngContents read_png_contents(const PngHeader& header) {
  PngContents contents;
  contents.stream.reserve(header.rest.size());
  if (header.is_cgbi) contents.stream += "\x78\x01";
  ByteReader reader(header.rest);
  while (const std::optional<PngChunk> chunk = take_png_chunk(reader)) {
    if (chunk->type == "IDAT") {
      contents.stream += chunk->data;
      contents.has_wrong_stream_crc |= !chunk->has_right_crc();
    } else if (chunk->type == "PLTE") {
      contents.palette = chunk->data;
    } else if (chunk->type == "tRNS") {
      contents.transparency = chunk->data;
    } else if (!chunk->is_ancillary()) {
      break;
    }
  }
  return contents;
}

// Drops the entries and bits that no pixel can refer to.
void trim_colors(PngContents& contents, const PngHeader& header) {
  std::string& palette = contents.palette;
  std::string& transparency = contents.transparency;
  if (header.color_type == SPNG_COLOR_TYPE_INDEXED) {
    const size_t entries = min(palette.size() / 3, size_t{1} << min<int>(header.bit_depth, 8));
    palette.resize(3 * entries);
    transparency.resize(entries, '\xff');
    return;
  }
  palette.clear();
  if (header.bit_depth == 16) return;
  for (size_t high = 0; high < transparency.size(); high += 2) transparency[high] = 0;
}

struct TidyPng {
  std::string bytes;
  /// Whether to verify zlib's checksum. Some writers get every CRC wrong, so that is done only if
  /// the header's CRC is right and the pixels' is not.
  bool is_suspect;
};

TidyPng tidy_png(const PngHeader& header) {
  PngContents contents = read_png_contents(header);
  checked_cast<int32_t>(contents.stream.size(), "the PNG image");
  trim_colors(contents, header);

  std::string file(png_signature);
  append_png_chunk(file, "IHDR", header.chunk.data);
  if (!contents.palette.empty()) append_png_chunk(file, "PLTE", contents.palette);
  if (!contents.transparency.empty()) append_png_chunk(file, "tRNS", contents.transparency);
  constexpr size_t framing_of_two_chunks = 24;
  file.reserve(file.size() + contents.stream.size() + framing_of_two_chunks);
  append_png_chunk(file, "IDAT", contents.stream);
  append_png_chunk(file, "IEND", "");
  return {std::move(file),
          contents.has_wrong_stream_crc && header.chunk.has_right_crc() && !header.is_cgbi};
}

void check_spng(int error) {
  if (error != SPNG_OK) refuse_png(spng_strerror(error));
}

template <class Pixel>
PixelBuffer<Pixel> decode_tidy_png(const TidyPng& png, Size size) {
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> context(spng_ctx_new(0), spng_ctx_free);
  if (!context) throw std::bad_alloc();
  // This also turns off the check of the zlib stream's sum.
  if (!png.is_suspect) check_spng(spng_set_crc_action(context.get(), SPNG_CRC_USE, SPNG_CRC_USE));
  check_spng(spng_set_png_buffer(context.get(), png.bytes.data(), png.bytes.size()));
  PixelBuffer<Pixel> pixels(size);
  const int format = std::is_same_v<Pixel, Rgba8> ? SPNG_FMT_RGBA8 : SPNG_FMT_RGBA16;
  check_spng(spng_decode_image(context.get(), pixels.row(0), pixels.byte_count(), format,
                               SPNG_DECODE_TRNS));
  return pixels;
}

}  // namespace

bool is_png(std::string_view bytes) { return bytes.starts_with(png_signature); }

TextureHeader read_png_header(std::string_view bytes) {
  const PngHeader header = parse_png_header(bytes);
  return {header.size, header.bit_depth == 16 ? TexelDepth::bits16 : TexelDepth::bits8};
}

TextureImage decode_png(std::string_view bytes) {
  const PngHeader header = parse_png_header(bytes);
  const auto decode = [&]<class Pixel>(Pixel) {
    const PixelBuffer<Pixel> pixels = decode_tidy_png<Pixel>(tidy_png(header), header.size);
    return TextureImage(pixels.to_raster());
  };
  return header.bit_depth == 16 ? decode(Rgba16{}) : decode(Rgba8{});
}

}  // namespace lambent
