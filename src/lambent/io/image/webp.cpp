#include "lambent/io/image/webp.hpp"

#include <webp/decode.h>

#include <cstring>
#include <memory>

#include "lambent/base/error.hpp"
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
  // The library touches its memory only as pixels come, so a truncated file costs little.
  const std::unique_ptr<uint8_t, void (*)(void*)> pixels(
      WebPDecodeRGBA(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), nullptr,
                     nullptr),
      WebPFree);
  if (!pixels) throw InputError("the WebP image is truncated or damaged");
  Bitmap bitmap(size);
  std::memcpy(bitmap.pixels().data(), pixels.get(), bitmap.pixels().size_bytes());
  return bitmap;
}

}  // namespace lambent
