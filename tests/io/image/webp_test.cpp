#include <webp/encode.h>

#include "lambent/io/image/image_file.hpp"
#include "support/files.hpp"

namespace lambent::test {
namespace {

Bitmap sample_bitmap() {
  Bitmap bitmap({3, 2}, {10, 20, 30, 255});
  bitmap.at(2, 0) = {200, 100, 50, 128};
  return bitmap;
}

std::string lossless_webp(const Bitmap& bitmap) {
  const auto width = static_cast<int>(bitmap.width());
  uint8_t* bytes = nullptr;
  const size_t size =
      WebPEncodeLosslessRGBA(reinterpret_cast<const uint8_t*>(bitmap.pixels().data()), width,
                             static_cast<int>(bitmap.height()), 4 * width, &bytes);
  const std::unique_ptr<uint8_t, void (*)(void*)> owner(bytes, WebPFree);
  return {reinterpret_cast<const char*>(bytes), size};
}

TEST(Webp, LosslessPixelsComeBackWithStraightAlpha) {
  EXPECT_EQ(decode_bitmap(lossless_webp(sample_bitmap())), sample_bitmap());
}

TEST(Webp, ATruncatedFileIsRefused) {
  const std::string whole = lossless_webp(sample_bitmap());
  for (const size_t size : {size_t{12}, whole.size() - 8}) {
    EXPECT_THAT([&] { decode_bitmap(whole.substr(0, size)); },
                throws_input_error("WebP", "truncated"));
  }
}

}  // namespace
}  // namespace lambent::test
