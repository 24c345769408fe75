#include "lambent/io/image/image_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "lambent/base/error.hpp"
#include "lambent/image/map_pixels.hpp"
#include "lambent/image/tone_map.hpp"
#include "lambent/io/file.hpp"
#include "lambent/io/image/codecs.hpp"
#include "lambent/io/image/exr.hpp"
#include "lambent/io/image/limits.hpp"
#include "lambent/io/image/npy.hpp"
#include "lambent/io/image/pfm.hpp"
#include "lambent/io/image/png.hpp"
#include "lambent/io/image/ppm.hpp"
#include "lambent/io/output_file.hpp"

namespace lambent {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view name;
  std::string_view mark;
  size_t offset = 0;
};

constexpr Signature unsupported_formats[] = {
    {"KTX", "\xabKTX 11\xbb"},
    {"Basis Universal", "sB\x13\0"sv},
    {"DDS", "DDS "},
    {"PVR", "PVR\3"},
    {"ASTC", "\x13\xab\xa1\x5c"},
    {"VTF", "VTF\0"sv},
    {"AVIF", "ftypavi", 4},
    {"HEIC", "ftyphei", 4},
    {"HEIC", "ftyphev", 4},
    {"HEIF", "ftypmif1", 4},
    {"HEIF", "ftypmsf1", 4},
    {"JPEG XL", "\xff\x0a"},
    {"JPEG XL", "\0\0\0\x0cJXL "sv},
    {"JPEG 2000", "\xff\x4f\xff\x51"},
    {"JPEG 2000", "\0\0\0\x0cjP  "sv},
    {"JPEG XR", "II\xbc"},
    {"QOI", "qoif"},
    {"ICO", "\0\0\1\0"sv},
    {"SGI", "\x01\xda"},
    {"GIMP's XCF", "gimp xcf"},
    {"Plain PBM", "P1"},
    {"Plain PGM", "P2"},
    {"Plain PPM", "P3"},
    {"PBM", "P4"},
    {"PAM", "P7"},
    {"PCX", "\x0a\x05\x01"},
};

// What a failed download or a careless export leaves in a picture's place.
constexpr Signature other_files[] = {
    {"a Git LFS pointer (run git lfs pull)", "version https://git-lfs."},
    {"a ZIP archive", "PK\3\4"},
    {"a gzip archive", "\x1f\x8b"},
    {"a PDF document", "%PDF-"},
    {"a video", "ftyp", 4},
};

std::optional<std::string_view> name_by_signature(std::string_view bytes,
                                                  std::span<const Signature> signatures) {
  for (const auto& [name, mark, offset] : signatures) {
    if (offset <= bytes.size() && bytes.substr(offset).starts_with(mark)) return name;
  }
  return std::nullopt;
}

/// The first lines in lower case, if the file is markup. Otherwise empty.
std::string start_of_markup(std::string_view bytes) {
  constexpr std::string_view byte_order_mark_or_space = "\xef\xbb\xbf \t\r\n";
  std::string start(bytes.substr(0, 1024));
  start.erase(0, start.find_first_not_of(byte_order_mark_or_space));
  if (!start.starts_with('<')) return "";
  for (char& letter : start) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return start;
}

std::string unsupported(std::string_view format) {
  return fmt::format("{} images are not supported; convert it to PNG", format);
}

std::string not_an_image(std::string_view what) {
  return fmt::format("the file is not an image but {}", what);
}

/// The error for `bytes` that no decoder recognizes. It names the kind of file if it can.
std::string why_unreadable(std::string_view bytes) {
  if (bytes.empty()) return "the file is empty";
  if (const auto name = name_by_signature(bytes, unsupported_formats)) return unsupported(*name);
  if (const auto name = name_by_signature(bytes, other_files)) return not_an_image(*name);

  const std::string markup = start_of_markup(bytes);
  const auto has = [&](std::string_view tag) { return markup.find(tag) != std::string::npos; };
  if (has("<!doctype html") || has("<html")) return not_an_image("an HTML page");
  if (has("<svg")) return unsupported("SVG");
  if (has("<?xml")) return not_an_image("an XML document");
  return "not an image of a known format";
}

/// It has one of the two decoders.
struct Reader {
  bool (*recognizes)(std::string_view bytes);
  TextureHeader (*read_header)(std::string_view bytes);
  TextureImage (*decode_texture)(std::string_view bytes) = nullptr;
  StoredImage (*decode_light)(std::string_view bytes) = nullptr;
};

template <Size (*ReadSize)(std::string_view), TexelDepth Depth>
TextureHeader header_with(std::string_view bytes) {
  return {ReadSize(bytes), Depth};
}

template <auto ReadSize, auto Decode>
constexpr Reader reader_of_bytes(bool (*recognizes)(std::string_view)) {
  return {recognizes, header_with<ReadSize, TexelDepth::bits8>,
          [](std::string_view bytes) { return TextureImage(Decode(bytes)); }};
}

template <auto ReadSize, auto Decode>
constexpr Reader reader_of_light(bool (*recognizes)(std::string_view)) {
  return {recognizes, header_with<ReadSize, TexelDepth::floats>, nullptr,
          [](std::string_view bytes) { return StoredImage{Decode(bytes)}; }};
}

constexpr std::array readers{Reader{is_png, read_png_header, decode_png},
                             reader_of_bytes<jpeg_size, decode_jpeg>(is_jpeg),
                             reader_of_bytes<webp_size, decode_webp>(is_webp),
                             reader_of_bytes<ppm_size, decode_ppm>(is_ppm),
                             Reader{is_tiff, read_tiff_header, decode_tiff},
                             Reader{is_ktx2, read_ktx2_header, decode_ktx2},
                             reader_of_light<exr_size, decode_exr>(is_exr),
                             reader_of_light<pfm_size, decode_pfm>(is_pfm),
                             reader_of_light<radiance_size, decode_radiance>(is_radiance),
                             reader_of_bytes<size_with_stb, decode_with_stb>(is_stb_format)};

const Reader& find_reader(std::string_view bytes) {
  for (const Reader& reader : readers) {
    if (reader.recognizes(bytes)) return reader;
  }
  throw InputError(why_unreadable(bytes));
}

/// Programs often save in 16 bits what was painted in 8, which would waste half of its memory.
bool has_only_8_bits(const TextureImage& image) {
  const auto* codes = std::get_if<Raster<Rgba16>>(&image.texels());
  return codes != nullptr && std::ranges::all_of(codes->pixels(), [](Rgba16 texel) {
           return texel.r % 257 == 0 && texel.g % 257 == 0 && texel.b % 257 == 0 &&
                  texel.a % 257 == 0;
         });
}

// Running out of memory must not be reported as a bad file, which a batch would skip for good. Most
// of the libraries report some failed allocations as damage, so this checks `errno`.
template <class Result>
Result run_decoder(Result (*decoder)(std::string_view), std::string_view bytes) {
  errno = 0;
  try {
    return decoder(bytes);
  } catch (const InputError&) {
    if (errno == ENOMEM) throw std::bad_alloc();
    throw;
  }
}

TextureImage texture_of_light(const Reader& reader, std::string_view bytes) {
  const Image image = interpret(run_decoder(reader.decode_light, bytes));
  const Alpha alpha = is_exr(bytes) ? run_decoder(decode_exr_alpha, bytes) : Alpha{};
  return TextureImage::generate(image.size(), TexelDepth::floats, [&](uint32_t x, uint32_t y) {
    const float opacity = alpha.size() == image.size() ? alpha.at(x, y) : 1;
    const Rgb color = opacity > 0 ? image.at(x, y) / opacity : image.at(x, y);
    return Vec4{color.x, color.y, color.z, opacity};
  });
}

std::string encode_as_npy(const Image& image, const Alpha& alpha) {
  const bool has_alpha = !alpha.pixels().empty();
  std::vector<float> values;
  for (size_t i = 0; i < image.pixels().size(); ++i) {
    const auto [red, green, blue] = image.pixels()[i];
    values.insert(values.end(), {red, green, blue});
    if (has_alpha) values.push_back(alpha.pixels()[i]);
  }
  return encode_npy({image.height(), image.width(), has_alpha ? 4U : 3U}, values);
}

std::string encode_as_jpeg(const Bitmap& bitmap, bool with_alpha) {
  const auto over_black = [](Rgba8 pixel) { return kernel::blended_over(pixel, {}); };
  return encode_jpeg(with_alpha ? map_pixels(bitmap, over_black) : bitmap);
}

/// Also keeps the count of bytes within an `int`, as the encoders need.
template <uint32_t Longest>
void check_longest_side(Size size, bool /*with_alpha*/) {
  constexpr uint64_t most_pixels = 500'000'000;
  if (max(size.width, size.height) <= Longest && size.area() <= most_pixels) return;
  throw InputError(fmt::format("that format holds at most {} pixels on a side, and {} in all",
                               Longest, most_pixels));
}

/// It has one of the two encoders.
struct Writer {
  std::string_view extension;
  std::string (*encode_bitmap)(const Bitmap& bitmap, bool with_alpha) = nullptr;
  std::string (*encode_floats)(const Image& image, const Alpha& alpha) = nullptr;
  void (*check_size)(Size size, bool with_alpha) = [](Size, bool) {};
};

constexpr std::array<Writer, 8> writers{{
    {".png", encode_png, nullptr, check_png_size},
    {".jpg", encode_as_jpeg, nullptr, check_longest_side<longest_jpeg_side>},
    {".jpeg", encode_as_jpeg, nullptr, check_longest_side<longest_jpeg_side>},
    {".webp", encode_webp, nullptr, check_longest_side<longest_webp_side>},
    {".ppm", [](const Bitmap& bitmap, bool) { return encode_ppm(bitmap); }},
    {".exr", nullptr,
     [](const Image& image, const Alpha& alpha) { return encode_exr(image, alpha); }},
    {".pfm", nullptr, [](const Image& image, const Alpha&) { return encode_pfm(image); }},
    {".npy", nullptr, encode_as_npy},
}};

const Writer& find_writer(const std::filesystem::path& path, Size size, bool with_alpha) {
  try {
    const auto* writer = std::ranges::find(writers, extension_of(path), &Writer::extension);
    if (writer == writers.end())
      throw InputError("the name must end in .png, .jpg, .webp, .ppm, .exr, .pfm or .npy");
    check_sides(size.width, size.height);
    writer->check_size(size, with_alpha);
    return *writer;
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot write {}: {}", path.string(), error.what()));
  }
}

}  // namespace

TextureImage decode_texture(std::string_view bytes, ReaderRevision revision) {
  const Reader& reader = find_reader(bytes);
  if (reader.decode_light != nullptr) return texture_of_light(reader, bytes);
  TextureImage image = run_decoder(reader.decode_texture, bytes);
  // The checkpoints of 0.2 hold digests of its texels. It kept only 8 bits, and decoded JPEG with
  // stb_image, which rounds differently.
  const bool is_0_2 = revision == ReaderRevision::release_0_2;
  if (is_0_2 && is_jpeg(bytes)) return TextureImage(run_decoder(decode_with_stb, bytes));
  if (is_0_2 || has_only_8_bits(image)) return TextureImage(std::move(image).to_bitmap());
  return image;
}

uint64_t count_texels(std::string_view bytes) {
  try {
    const TextureHeader header = run_decoder(find_reader(bytes).read_header, bytes);
    return header.size.area() << static_cast<int>(header.depth);
  } catch (const InputError&) {
    return 0;
  }
}

StoredImage decode_image(std::string_view bytes, ReaderRevision revision) {
  const Reader& reader = find_reader(bytes);
  if (reader.decode_light != nullptr) return run_decoder(reader.decode_light, bytes);
  const TextureImage texture = decode_texture(bytes, revision);
  if (const auto* bitmap = std::get_if<Bitmap>(&texture.texels())) return {decode_srgb(*bitmap)};
  Image image(texture.size());
  tbb::parallel_for(uint32_t{0}, image.height(), [&](uint32_t y) {
    for (uint32_t x = 0; x < image.width(); ++x) image.at(x, y) = texture.linear_at(x, y).xyz();
  });
  return {std::move(image)};
}

Image read_image(const std::filesystem::path& path) {
  const FileBytes file(path);
  try {
    return interpret(decode_image(file.view()));
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot read {}: {}", path.string(), error.what()));
  }
}

bool takes_bitmap(const std::filesystem::path& path) {
  const auto* writer = std::ranges::find(writers, extension_of(path), &Writer::extension);
  return writer != writers.end() && writer->encode_bitmap != nullptr && writer->extension != ".ppm";
}

void check_image_format(const std::filesystem::path& path, Size size, bool with_alpha) {
  find_writer(path, size, with_alpha);
}

void check_image_output(const std::filesystem::path& path, Size size, bool with_alpha) {
  check_image_format(path, size, with_alpha);
  check_writable(path);
}

void write_bitmap(const std::filesystem::path& path, const Bitmap& bitmap, bool with_alpha) {
  write_file(path, find_writer(path, bitmap.size(), with_alpha).encode_bitmap(bitmap, with_alpha));
}

void write_image(const std::filesystem::path& path, const Image& image, Display display,
                 const Alpha& alpha) {
  const bool has_alpha = !alpha.pixels().empty();
  const Writer& writer = find_writer(path, image.size(), has_alpha);
  if (writer.encode_floats != nullptr) return write_file(path, writer.encode_floats(image, alpha));
  const bool is_over_black = !takes_bitmap(path) && !display.background;
  write_bitmap(path, is_over_black ? to_display(image, display) : to_display(image, alpha, display),
               has_alpha && !display.background);
}

}  // namespace lambent
