#include "viewer/web/quick_jpeg.hpp"

#include <cstdio>
#include <cstdlib>
#include <memory>
// It needs FILE to be declared.
#include <jpeglib.h>

#include "lambent/base/error.hpp"

namespace lambent::viewer {

std::string encode_quick_jpeg(const Bitmap& bitmap, int quality) {
  // With a valid size, only a lack of memory can fail.
  if (max(bitmap.width(), bitmap.height()) > JPEG_MAX_DIMENSION)
    throw SystemError("the picture is too large to be shown");
  jpeg_error_mgr errors{};
  jpeg_compress_struct encoder{.err = jpeg_std_error(&errors)};
  jpeg_create_compress(&encoder);
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&encoder, &bytes, &size);
  encoder.image_width = bitmap.width();
  encoder.image_height = bitmap.height();
  encoder.input_components = 4;
  encoder.in_color_space = JCS_EXT_RGBX;
  jpeg_set_defaults(&encoder);
  jpeg_set_quality(&encoder, quality, TRUE);
  jpeg_start_compress(&encoder, TRUE);
  while (encoder.next_scanline < encoder.image_height) {
    auto* row = const_cast<JSAMPLE*>(&bitmap.at(0, encoder.next_scanline).r);
    jpeg_write_scanlines(&encoder, &row, 1);
  }
  jpeg_finish_compress(&encoder);
  jpeg_destroy_compress(&encoder);
  const std::unique_ptr<unsigned char, decltype(&std::free)> owned(bytes, std::free);
  return {bytes, bytes + size};
}

}  // namespace lambent::viewer
