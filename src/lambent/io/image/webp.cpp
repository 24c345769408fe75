#include <webp/decode.h>
#include <webp/encode.h>

#include "lambent/base/error.hpp"
#include "lambent/io/image/codecs.hpp"
#include "lambent/io/image/limits.hpp"

namespace lambent {
namespace {

// A lossless picture of one colour takes a few bytes at any size, so a file's length bounds
// nothing.
constexpr Packing tightest_webp_packing{.pixels = limits::most_image_pixels};

}  // namespace

bool is_webp(std::string_view bytes) {
  return bytes.size() >= 12 && bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP";
}

Size webp_size(std::string_view bytes) {
  const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
  WebPBitstreamFeatures features;
  if (WebPGetFeatures(data, bytes.size(), &features) != VP8_STATUS_OK) {
    throw InputError("the WebP header is truncated or damaged");
  }
  if (features.has_animation != 0) throw InputError("animated WebP is not supported");
  return check_claimed_size(features.width, features.height, bytes.size(), tightest_webp_packing);
}

Bitmap decode_webp(std::string_view bytes) {
  const Size size = webp_size(bytes);
  PixelBuffer pixels(size);
  if (WebPDecodeRGBAInto(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(),
                         pixels.row(0), pixels.byte_count(),
                         static_cast<int>(size.width * sizeof(Rgba8))) == nullptr) {
    throw InputError("the WebP image is truncated or damaged");
  }
  return pixels.to_raster();
}

std::string encode_webp(const Bitmap& bitmap, bool with_alpha) {
  constexpr int effort = 1;  // Of 0 to 9. The usual 6 takes ten times as long.
  WebPConfig config;
  WebPPicture picture;
  WebPMemoryWriter memory;
  WebPMemoryWriterInit(&memory);
  if (WebPConfigInit(&config) == 0 || WebPPictureInit(&picture) == 0) {
    throw SystemError("libwebp is of another version than Lambent was built with");
  }
  WebPConfigLosslessPreset(&config, effort);
  config.exact = 1;  // The colours of transparent pixels are kept too.
  picture.use_argb = 1;
  picture.width = static_cast<int>(bitmap.width());
  picture.height = static_cast<int>(bitmap.height());
  picture.writer = WebPMemoryWrite;
  picture.custom_ptr = &memory;
  const std::unique_ptr<WebPPicture, decltype(&WebPPictureFree)> pixels(&picture, WebPPictureFree);
  const std::unique_ptr<WebPMemoryWriter, decltype(&WebPMemoryWriterClear)> file(
      &memory, WebPMemoryWriterClear);
  const auto take = with_alpha ? WebPPictureImportRGBA : WebPPictureImportRGBX;
  if (take(&picture, &bitmap.pixels().data()->r, 4 * picture.width) == 0 ||
      WebPEncode(&config, &picture) == 0) {
    throw std::bad_alloc();
  }
  return {reinterpret_cast<const char*>(memory.mem), memory.size};
}

}  // namespace lambent
