// The image formats that have no header file of their own, and the buffer that decoders fill.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>

#include "lambent/image/texture_image.hpp"
#include "lambent/io/image/stored_image.hpp"

namespace lambent {

/// What a file's header says of the texture that it decodes to.
struct TextureHeader {
  Size size;
  TexelDepth depth = TexelDepth::bits8;
};

/// What a decoder writes into. Unlike a Raster it is not cleared, so its pages cost nothing until
/// pixels arrive, and a file that claims a huge size and ends early is refused cheaply.
template <class Pixel = Rgba8>
class PixelBuffer {
 public:
  explicit PixelBuffer(Size size)
      : size_(size), pixels_(std::make_unique_for_overwrite<Pixel[]>(size.area())) {}

  size_t byte_count() const { return size_.area() * sizeof(Pixel); }
  uint8_t* row(uint32_t y) { return reinterpret_cast<uint8_t*>(&pixels_[size_t{y} * size_.width]); }

  /// Every pixel must have been written.
  Raster<Pixel> to_raster() const {
    Raster<Pixel> raster(size_);
    std::copy_n(pixels_.get(), size_.area(), raster.pixels().begin());
    return raster;
  }

 private:
  Size size_;
  std::unique_ptr<Pixel[]> pixels_;
};

// JPEG, baseline and progressive, through libjpeg-turbo.
bool is_jpeg(std::string_view bytes);
Size jpeg_size(std::string_view bytes);
Bitmap decode_jpeg(std::string_view bytes);
inline constexpr uint32_t longest_jpeg_side = 65500;
/// By stb_image_write, at quality 95 and with the colour at full resolution. It ignores alpha.
std::string encode_jpeg(const Bitmap& bitmap);

// WebP, lossy and lossless, through libwebp.
bool is_webp(std::string_view bytes);
Size webp_size(std::string_view bytes);
Bitmap decode_webp(std::string_view bytes);
inline constexpr uint32_t longest_webp_side = 16383;
/// Lossless.
std::string encode_webp(const Bitmap& bitmap, bool with_alpha);

// TIFF and BigTIFF, through libtiff.
bool is_tiff(std::string_view bytes);
TextureHeader read_tiff_header(std::string_view bytes);
TextureImage decode_tiff(std::string_view bytes);

// KTX 2.0, with ETC1S, UASTC or uncompressed texels.
bool is_ktx2(std::string_view bytes);
TextureHeader read_ktx2_header(std::string_view bytes);
TextureImage decode_ktx2(std::string_view bytes);

/// BMP, GIF, PIC, PSD and TGA, through stb_image. TGA has no signature, so it is recognised by a
/// plausible header. Try other formats first.
bool is_stb_format(std::string_view bytes);
/// From the header alone.
Size size_with_stb(std::string_view bytes);
/// It also decodes JPEG, to the texels that Lambent 0.2 saw. That decoder is not hardened: give it
/// only what `decode_jpeg` has accepted.
Bitmap decode_with_stb(std::string_view bytes);

// Greg Ward's Radiance pictures (.hdr). stb_image would loop for ever on a truncated one.
bool is_radiance(std::string_view bytes);
Size radiance_size(std::string_view bytes);
/// Heeds EXPOSURE, COLORCORR and PRIMARIES. Without primaries the colours are Rec. 709, as nearly
/// all writers mean them.
StoredImage decode_radiance(std::string_view bytes);

}  // namespace lambent
