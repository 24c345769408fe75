#include "lambent/io/image/png.hpp"

#include <fmt/core.h>
#include <libdeflate.h>

#include <memory>

#include "lambent/base/error.hpp"
#include "lambent/io/image/packed_rgb.hpp"

namespace lambent {
namespace {

/// Higher levels take several times as long, and gain a few percent on a rendered picture.
constexpr int png_compression_level = 4;
constexpr size_t longest_png_chunk = 1 << 30;

std::string big_endian(uint64_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16),
          static_cast<char>(value >> 8), static_cast<char>(value)};
}

void append_chunk(std::string& file, std::string_view type, std::string_view data) {
  file += big_endian(data.size());
  const size_t start = file.size();
  file.append(type).append(data);
  file += big_endian(libdeflate_crc32(0, &file[start], file.size() - start));
}

int paeth_predictor(int left, int above, int corner) {
  const int to_left = std::abs(above - corner);
  const int to_above = std::abs(left - corner);
  const int to_corner = std::abs(left + above - 2 * corner);
  if (to_left <= to_above && to_left <= to_corner) return left;
  return to_above <= to_corner ? above : corner;
}

std::vector<uint8_t> filtered_rows(std::string_view samples, Size size) {
  constexpr uint8_t paeth_filter = 4;
  const size_t row_bytes = samples.size() / size.height;
  const size_t step = row_bytes / size.width;
  const std::vector<uint8_t> blank(row_bytes);
  std::vector<uint8_t> filtered(samples.size() + size.height);
  for (size_t y = 0; y < size.height; ++y) {
    const auto* row = reinterpret_cast<const uint8_t*>(&samples[y * row_bytes]);
    const uint8_t* above = y == 0 ? blank.data() : row - row_bytes;
    uint8_t* to = &filtered[y * (row_bytes + 1)];
    *to++ = paeth_filter;
    for (size_t i = 0; i < step; ++i) to[i] = row[i] - above[i];
    for (size_t i = step; i < row_bytes; ++i) {
      to[i] = row[i] - paeth_predictor(row[i - step], above[i], above[i - step]);
    }
  }
  return filtered;
}

std::string deflated(const std::vector<uint8_t>& bytes) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(png_compression_level), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::string stream(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()), 0);
  stream.resize(libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(),
                                         stream.data(), stream.size()));
  return stream;
}

/// `texts` are keywords and values, each with a null character between the two.
std::string png_file(std::string_view samples, Size size, size_t channels, char bits,
                     std::initializer_list<std::string> texts = {}) {
  const char color_type = std::array<char, 5>{0, 0, 4, 2, 6}.at(channels);
  std::string file = "\x89PNG\r\n\x1a\n";
  append_chunk(
      file, "IHDR",
      big_endian(size.width) + big_endian(size.height) + std::string{bits, color_type, 0, 0, 0});
  for (const std::string& text : texts) append_chunk(file, "tEXt", text);
  const std::string stream = deflated(filtered_rows(samples, size));
  for (size_t start = 0; start < stream.size(); start += longest_png_chunk) {
    append_chunk(file, "IDAT", std::string_view(stream).substr(start, longest_png_chunk));
  }
  append_chunk(file, "IEND", "");
  return file;
}

}  // namespace

void check_png_size(Size size, bool with_alpha) {
  // Many readers count a picture's bytes in an `int`, and want room to spare.
  constexpr uint64_t most_bytes = 1'400'000'000;
  const uint64_t channels = with_alpha ? 4 : 3;
  if (channels * size.area() + size.height <= most_bytes) return;
  throw InputError(fmt::format("{}x{} is too large for PNG, which holds {} megapixels; use .exr",
                               size.width, size.height, most_bytes / channels / 1'000'000));
}

std::string encode_png(const Bitmap& bitmap, bool with_alpha) {
  if (!with_alpha) return png_file(packed_rgb(bitmap), bitmap.size(), 3, 8);
  const std::span<const Rgba8> pixels = bitmap.pixels();
  return png_file({reinterpret_cast<const char*>(pixels.data()), pixels.size_bytes()},
                  bitmap.size(), 4, 8);
}

std::string encode_png(const Codes& codes) {
  return png_file(
      codes.bytes, codes.size, codes.channels, 16,
      {fmt::format("offset{}{}", '\0', codes.offset), fmt::format("scale{}{}", '\0', codes.scale)});
}

}  // namespace lambent
