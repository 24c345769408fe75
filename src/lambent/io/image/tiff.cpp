// Grey and RGB pictures are read sample by sample, which keeps their depth and their alpha. For all
// other kinds, such as palettes, CMYK and YCbCr, libtiff converts to 8 bits.
#include <fmt/core.h>
#include <tiffio.h>

#include <cstdarg>
#include <cstring>

#include "lambent/base/names.hpp"
#include "lambent/io/image/codecs.hpp"
#include "lambent/io/image/limits.hpp"
#include "lambent/io/image/samples.hpp"

namespace lambent {
namespace {

// Zstandard and fax coding take next to nothing for a blank picture.
constexpr Packing tightest_tiff_packing{.pixels = 1 << 16};
constexpr uint32_t most_tiff_channels = 8;

/// The first picture of a TIFF file in memory.
class TiffFile {
 public:
  explicit TiffFile(std::string_view bytes) : bytes_(bytes) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    if (!options) throw std::bad_alloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_message, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_message, nullptr);
    const auto write = [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; };
    const auto close = [](thandle_t) { return 0; };
    const auto size = [](thandle_t self) -> toff_t { return of(self).bytes_.size(); };
    tiff_.reset(TIFFClientOpenExt("", "rm", this, read, write, seek, close, size, nullptr, nullptr,
                                  options.get()));
    check(tiff_ != nullptr);
  }
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  TIFF* get() const { return tiff_.get(); }

  /// `T` must be the type that libtiff documents for the tag.
  template <class T>
  T field(uint32_t tag) const {
    T value{};
    TIFFGetFieldDefaulted(get(), tag, &value);
    return value;
  }

  void check(bool has_succeeded) const {
    if (has_succeeded) return;
    std::string_view reason = error_.data();
    if (reason.starts_with(": ")) reason.remove_prefix(2);  // It follows the file's empty name.
    throw InputError("the TIFF image is truncated, damaged or of an unsupported kind: " +
                     in_quotes(reason));
  }

  Size size() const {
    return check_claimed_size(field<uint32_t>(TIFFTAG_IMAGEWIDTH),
                              field<uint32_t>(TIFFTAG_IMAGELENGTH), bytes_.size(),
                              tightest_tiff_packing);
  }

  /// Of its tiles or strips.
  Size block_size() const {
    const Size whole = size();
    if (TIFFIsTiled(get()) == 0) {
      return {whole.width, clamp(field<uint32_t>(TIFFTAG_ROWSPERSTRIP), 1U, whole.height)};
    }
    const Size tile{field<uint32_t>(TIFFTAG_TILEWIDTH), field<uint32_t>(TIFFTAG_TILELENGTH)};
    const Size covered{max(tile.width, whole.width), max(tile.height, whole.height)};
    if (tile.area() == 0 || covered.area() > 4 * whole.area() + (1 << 22)) {
      throw InputError("its tiles are empty, or far larger than the picture");
    }
    return tile;
  }

 private:
  static TiffFile& of(thandle_t self) { return *static_cast<TiffFile*>(self); }

  static tmsize_t read(thandle_t self, void* buffer, tmsize_t count) {
    TiffFile& file = of(self);
    if (file.offset_ >= file.bytes_.size()) return 0;
    const size_t copied = file.bytes_.copy(static_cast<char*>(buffer), count, file.offset_);
    file.offset_ += copied;
    return static_cast<tmsize_t>(copied);
  }

  static toff_t seek(thandle_t self, toff_t offset, int from) {
    TiffFile& file = of(self);
    const toff_t start = from == SEEK_SET   ? 0
                         : from == SEEK_CUR ? file.offset_
                                            : file.bytes_.size();
    return file.offset_ = start + offset;
  }

  static int keep_message(TIFF* /*tiff*/, void* self, const char* /*module*/, const char* format,
                          va_list arguments) {
    if (self != nullptr && of(self).error_[0] == 0) {
      std::vsnprintf(of(self).error_.data(), of(self).error_.size(), format, arguments);
    }
    return 1;  // Nothing is printed.
  }

  std::string_view bytes_;
  toff_t offset_ = 0;
  std::array<char, 256> error_{};
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

std::optional<SampleType> tiff_sample_type(const TiffFile& file) {
  const auto bits = file.field<uint16_t>(TIFFTAG_BITSPERSAMPLE);
  const auto format = file.field<uint16_t>(TIFFTAG_SAMPLEFORMAT);
  if (format == SAMPLEFORMAT_IEEEFP && (bits == 16 || bits == 32)) {
    return bits == 16 ? SampleType::half : SampleType::float32;
  }
  if (format == SAMPLEFORMAT_UINT && (bits == 8 || bits == 16)) {
    return bits == 8 ? SampleType::uint8 : SampleType::uint16;
  }
  return std::nullopt;
}

/// Nothing unless the samples are plain grey or RGB.
std::optional<SampleLayout> tiff_layout(const TiffFile& file) {
  const auto model = file.field<uint16_t>(TIFFTAG_PHOTOMETRIC);
  const uint32_t colors = model == PHOTOMETRIC_RGB ? 3 : 1;
  const uint32_t channels = file.field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
  if (channels > most_tiff_channels) {
    throw InputError(
        fmt::format("it has {} channels, and at most {} are read", channels, most_tiff_channels));
  }
  const std::optional<SampleType> type = tiff_sample_type(file);
  if (!type || channels < colors || (model != PHOTOMETRIC_RGB && model != PHOTOMETRIC_MINISBLACK)) {
    return std::nullopt;
  }
  uint16_t extra_count = 0;
  const uint16_t* extras = nullptr;
  TIFFGetFieldDefaulted(file.get(), TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
  // Painting programs leave their alpha channel unspecified, and games use it as alpha.
  const char alpha = channels == colors ? '1' : colors == 3 ? 'a' : 'g';
  const auto corner = file.field<uint16_t>(TIFFTAG_ORIENTATION);
  return SampleLayout{
      .size = file.size(),
      .type = *type,
      .channels = channels,
      .swizzle = {'r', colors == 3 ? 'g' : 'r', colors == 3 ? 'b' : 'r', alpha},
      .is_premultiplied = extra_count > 0 && extras[0] == EXTRASAMPLE_ASSOCALPHA,
      .starts_at_right = corner == ORIENTATION_TOPRIGHT || corner == ORIENTATION_BOTRIGHT,
      .starts_at_bottom = corner == ORIENTATION_BOTLEFT || corner == ORIENTATION_BOTRIGHT};
}

TextureImage read_tiff_samples(const TiffFile& file, const SampleLayout& layout) {
  const bool is_planar = file.field<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  // A block has this much of each pixel.
  const size_t piece = is_planar ? size_of(layout.type) : layout.pixel_bytes();
  const uint32_t width = layout.size.width;
  const uint32_t height = layout.size.height;
  const Size block = file.block_size();
  // Neither is cleared, so a file that claims a huge size and ends early costs little.
  const auto samples = std::make_unique_for_overwrite<char[]>(layout.byte_count());
  const auto decoded = std::make_unique_for_overwrite<char[]>(block.area() * piece);

  const auto copy_block = [&](Size corner, Size part, uint16_t plane) {
    TIFF* tiff = file.get();
    const auto wanted = static_cast<tmsize_t>(piece * block.width * part.height);
    const auto [left, top] = corner;
    file.check(wanted ==
               (TIFFIsTiled(tiff) != 0
                    ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, plane),
                                          decoded.get(), wanted)
                    : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), decoded.get(),
                                           wanted)));
    for (size_t y = 0; y < part.height; ++y) {
      for (size_t x = 0; x < part.width; ++x) {
        const size_t pixel = (top + y) * width + left + x;
        std::memcpy(&samples[pixel * layout.pixel_bytes() + plane * piece],
                    &decoded[(y * block.width + x) * piece], piece);
      }
    }
  };
  for (uint32_t plane = 0; plane < (is_planar ? layout.channels : 1); ++plane) {
    for (uint32_t top = 0; top < height; top += block.height) {
      for (uint32_t left = 0; left < width; left += block.width) {
        copy_block({left, top}, {min(block.width, width - left), min(block.height, height - top)},
                   plane);
      }
    }
  }
  return image_from_samples(samples.get(), layout);
}

TextureImage convert_with_libtiff(const TiffFile& file) {
  file.block_size();
  const Size size = file.size();
  const auto pixels = std::make_unique_for_overwrite<uint32_t[]>(size.area());
  file.check(TIFFReadRGBAImageOriented(file.get(), size.width, size.height, pixels.get(),
                                       ORIENTATION_TOPLEFT, /*stop_on_error=*/1) != 0);
  static_assert(std::endian::native == std::endian::little);
  return image_from_samples(pixels.get(), {.size = size, .is_premultiplied = true});
}

}  // namespace

bool is_tiff(std::string_view bytes) {
  using namespace std::string_view_literals;
  const std::string_view mark = bytes.substr(0, 4);
  return mark == "II*\0"sv || mark == "MM\0*"sv || mark == "II+\0"sv || mark == "MM\0+"sv;
}

TextureHeader read_tiff_header(std::string_view bytes) {
  const TiffFile file(bytes);
  const std::optional<SampleLayout> layout = tiff_layout(file);
  return {file.size(), layout ? depth_of(layout->type) : TexelDepth::bits8};
}

TextureImage decode_tiff(std::string_view bytes) {
  const TiffFile file(bytes);
  const std::optional<SampleLayout> layout = tiff_layout(file);
  return layout ? read_tiff_samples(file, *layout) : convert_with_libtiff(file);
}

}  // namespace lambent
