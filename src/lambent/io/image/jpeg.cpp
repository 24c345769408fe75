#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>
// libjpeg's headers need <cstdio> before them, and this order.
#include <jpeglib.h>
//
#include <jerror.h>

#include "lambent/io/image/byte_reader.hpp"
#include "lambent/io/image/codecs.hpp"
#include "lambent/io/image/limits.hpp"

namespace lambent {
namespace {

// Huffman coding spends a bit or more on each block of 8x8.
constexpr Packing tightest_jpeg_packing{.pixels = 8 * 64};

[[noreturn]] void refuse_jpeg(std::string_view cause) {
  throw InputError(
      fmt::format("the JPEG image is truncated, damaged or of an unsupported kind: {}", cause));
}

struct JpegOutline {
  uint64_t scans = 0;
  bool has_end_marker = false;
};

// Walks the markers of ITU-T T.81, annex B, without decoding anything.
JpegOutline outline_jpeg(std::string_view bytes) {
  constexpr uint8_t start_of_scan = 0xda;
  JpegOutline outline;
  for (size_t at = bytes.find('\xff'); at < bytes.size() - 1; at = bytes.find('\xff', at + 1)) {
    const auto marker = static_cast<uint8_t>(bytes[at + 1]);
    outline.has_end_marker = marker == JPEG_EOI;
    if (outline.has_end_marker) break;
    if (marker == start_of_scan) ++outline.scans;
    // The others are padding, an escaped byte of data, or markers that stand alone.
    const bool has_length =
        marker > 1 && marker < 0xff && (marker < JPEG_RST0 || marker > JPEG_EOI);
    if (has_length && at + 4 <= bytes.size()) {
      at += 1 + ByteReader(bytes.substr(at + 2)).big_endian<uint16_t>();
    }
  }
  return outline;
}

// After any other warning, libjpeg would go on with pixels that it has made up.
bool is_harmless_warning(int code) {
  constexpr std::array harmless{JWRN_ADOBE_XFORM, JWRN_BOGUS_PROGRESSION, JWRN_EXTRANEOUS_DATA,
                                JWRN_JFIF_MAJOR,  JWRN_JPEG_EOF,          JWRN_NOT_SEQUENTIAL};
  return std::ranges::count(harmless, code) > 0;
}

// Owns libjpeg's state, keeps it silent, and turns its errors into exceptions.
class JpegDecompressor {
 public:
  JpegDecompressor() {
    info.err = jpeg_std_error(&errors_);
    info.client_data = this;
    errors_.error_exit = abandon;
    errors_.emit_message = [](j_common_ptr common, int level) {
      const bool is_warning = level < 0;
      if (is_warning && !is_harmless_warning(common->err->msg_code)) abandon(common);
    };
  }
  ~JpegDecompressor() { jpeg_destroy_decompress(&info); }
  JpegDecompressor(const JpegDecompressor&) = delete;
  JpegDecompressor& operator=(const JpegDecompressor&) = delete;

  /// Calls one of libjpeg's functions on `info`. An exception cannot safely cross C code, so an
  /// error jumps back to here first.
  template <class Function, class... Arguments>
  void call(Function* function, Arguments... arguments) {
    if (setjmp(on_error_) != 0) refuse_jpeg(message_.data());
    function(&info, arguments...);
  }

  jpeg_decompress_struct info{};

 private:
  [[noreturn]] static void abandon(j_common_ptr common) {
    auto* const self = static_cast<JpegDecompressor*>(common->client_data);
    common->err->format_message(common, self->message_.data());
    std::longjmp(self->on_error_, 1);
  }

  jpeg_error_mgr errors_{};
  std::jmp_buf on_error_{};
  std::array<char, JMSG_LENGTH_MAX> message_{};
};

Size read_jpeg_header(JpegDecompressor& jpeg, std::string_view bytes) {
  jpeg.call(jpeg_CreateDecompress, JPEG_LIB_VERSION, sizeof jpeg.info);
  jpeg.call(jpeg_mem_src, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  jpeg.call(jpeg_read_header, TRUE);
  // An arithmetic-coded stream is valid at any length, so truncation could not be detected.
  if (jpeg.info.arith_code != FALSE) {
    throw InputError("JPEG with arithmetic coding is not supported; convert it to PNG");
  }
  return check_claimed_size(jpeg.info.image_width, jpeg.info.image_height, bytes.size(),
                            tightest_jpeg_packing);
}

/// What the four bytes of a decoded pixel are.
enum class JpegOutput : uint8_t {
  rgba,
  inverted_cmyk,  ///< As Adobe stores it: 255 is no ink.
  cmy_and_extra,  ///< From YCbCr with a fourth channel, as Java writes a picture that has alpha.
};

JpegOutput choose_jpeg_output(jpeg_decompress_struct& info) {
  if (info.num_components != 4) {
    const auto is_named = [&](int index, char name) {
      return info.comp_info[index].component_id == name;
    };
    // libjpeg overlooks these names if there is a JFIF marker too.
    if (info.num_components == 3 && is_named(0, 'R') && is_named(1, 'G') && is_named(2, 'B')) {
      info.jpeg_color_space = JCS_RGB;
    }
    info.out_color_space = JCS_EXT_RGBA;
    return JpegOutput::rgba;
  }
  info.out_color_space = JCS_CMYK;
  const bool is_cmyk_or_ycck = info.Adobe_transform == 0 || info.Adobe_transform == 2;
  if (info.saw_Adobe_marker != FALSE && is_cmyk_or_ycck) return JpegOutput::inverted_cmyk;
  info.jpeg_color_space = JCS_YCCK;
  return JpegOutput::cmy_and_extra;
}

void convert_to_rgba(Bitmap& bitmap, JpegOutput output) {
  if (output == JpegOutput::rgba) return;
  for (Rgba8& pixel : bitmap.pixels()) {
    const auto light = [&](int stored) {
      return static_cast<uint8_t>(
          output == JpegOutput::inverted_cmyk ? (stored * pixel.a + 127) / 255 : 255 - stored);
    };
    pixel = {light(pixel.r), light(pixel.g), light(pixel.b), 255};
  }
}

// A file that is cut between two scans earns no warning. One that has its end marker may leave out
// the finer scans on purpose, but not a whole channel.
void check_scans_are_whole(const jpeg_decompress_struct& info, bool has_end_marker) {
  for (int channel = 0; channel < info.num_components; ++channel) {
    const bool has_begun = info.comp_info[channel].quant_table != nullptr;
    const bool is_refined = info.progressive_mode == FALSE ||
                            std::ranges::count(info.coef_bits[channel], 0) == DCTSIZE2;
    if (!has_begun || !(is_refined || has_end_marker)) refuse_jpeg("its last scans are missing");
  }
}

}  // namespace

bool is_jpeg(std::string_view bytes) { return bytes.starts_with("\xff\xd8"); }

Size jpeg_size(std::string_view bytes) {
  JpegDecompressor jpeg;
  return read_jpeg_header(jpeg, bytes);
}

Bitmap decode_jpeg(std::string_view bytes) {
  const JpegOutline outline = outline_jpeg(bytes);
  // A download that stopped may leave zeros up to the full length, and they would decode.
  if (!outline.has_end_marker) bytes = bytes.substr(0, bytes.find_last_not_of('\0') + 1);
  JpegDecompressor jpeg;
  const Size size = read_jpeg_header(jpeg, bytes);
  limits::jpeg_scans.check(outline.scans);
  const JpegOutput output = choose_jpeg_output(jpeg.info);
  jpeg.info.do_block_smoothing = FALSE;  // It would invent detail that the file leaves out.

  // For a file of several scans, this reads them all.
  jpeg.call(jpeg_start_decompress);
  check_scans_are_whole(jpeg.info, outline.has_end_marker);
  PixelBuffer pixels(size);
  for (uint32_t y = 0; y < size.height; ++y) {
    uint8_t* row = pixels.row(y);
    jpeg.call(jpeg_read_scanlines, &row, 1);
  }
  Bitmap bitmap = pixels.to_raster();
  convert_to_rgba(bitmap, output);
  return bitmap;
}

}  // namespace lambent
