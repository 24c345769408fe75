#include "lambent/io/image/image_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "lambent/base/error.hpp"
#include "lambent/image/srgb.hpp"
#include "lambent/io/file.hpp"
#include "lambent/io/file_bytes.hpp"
#include "lambent/io/image/exr.hpp"
#include "lambent/io/image/limits.hpp"
#include "lambent/io/image/pfm.hpp"
#include "lambent/io/image/png.hpp"
#include "lambent/io/image/ppm.hpp"
#include "lambent/io/image/radiance.hpp"
#include "lambent/io/image/stb_bitmap.hpp"
#include "lambent/io/image/webp.hpp"
#include "lambent/io/output_file.hpp"

namespace lambent {
namespace {

struct LinearReader {
  bool (*recognizes)(std::string_view bytes);
  StoredImage (*decode)(std::string_view bytes);
};

constexpr std::array<LinearReader, 3> linear_readers{
    {{is_exr, decode_exr},
     {is_pfm, [](std::string_view bytes) { return StoredImage{decode_pfm(bytes)}; }},
     {is_radiance, decode_radiance}}};

const LinearReader* find_linear_reader(std::string_view bytes) {
  for (const LinearReader& reader : linear_readers) {
    if (reader.recognizes(bytes)) return &reader;
  }
  return nullptr;
}

struct Writer {
  std::string_view extension;
  std::string (*encode)(const Image& image, const Alpha& alpha, Display display);
  void (*check_size)(Size size, bool with_alpha) = [](Size, bool) {};
};

constexpr std::array<Writer, 4> writers{{
    {".png",
     [](const Image& image, const Alpha& alpha, Display display) {
       return encode_png(to_display(image, alpha, display), !alpha.pixels().empty());
     },
     check_png_size},
    {".ppm", [](const Image& image, const Alpha&,
                Display display) { return encode_ppm(to_display(image, display)); }},
    {".exr",
     [](const Image& image, const Alpha& alpha, Display) { return encode_exr(image, alpha); }},
    {".pfm", [](const Image& image, const Alpha&, Display) { return encode_pfm(image); }},
}};

const Writer& find_writer(const std::filesystem::path& path, Size size, bool with_alpha) {
  try {
    const auto* writer = std::ranges::find(writers, extension_of(path), &Writer::extension);
    if (writer == writers.end()) throw InputError("the name must end in .png, .ppm, .exr or .pfm");
    check_sides(size.width, size.height);
    writer->check_size(size, with_alpha);
    return *writer;
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot write {}: {}", path.string(), error.what()));
  }
}

}  // namespace

Bitmap decode_bitmap(std::string_view bytes) {
  if (bytes.empty()) throw InputError("the file is empty");
  if (find_linear_reader(bytes) != nullptr) {
    throw InputError("a texture cannot be a floating-point image; convert it to PNG");
  }
  if (is_webp(bytes)) return decode_webp(bytes);
  return is_ppm(bytes) ? decode_ppm(bytes) : decode_with_stb(bytes);
}

uint64_t count_texels(std::string_view bytes) {
  try {
    return (is_webp(bytes) ? webp_size(bytes) : size_with_stb(bytes)).area();
  } catch (const InputError&) {
    return 0;
  }
}

StoredImage decode_image(std::string_view bytes) {
  if (const LinearReader* reader = find_linear_reader(bytes)) return reader->decode(bytes);
  return {decode_srgb(decode_bitmap(bytes))};
}

Image read_image(const std::filesystem::path& path) {
  const FileBytes file(path);
  try {
    return interpret(decode_image(file.view()));
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot read {}: {}", path.string(), error.what()));
  }
}

void check_image_output(const std::filesystem::path& path, Size size, bool with_alpha) {
  find_writer(path, size, with_alpha);
  check_writable(path);
}

void write_image(const std::filesystem::path& path, const Image& image, Display display,
                 const Alpha& alpha) {
  const Writer& writer = find_writer(path, image.size(), !alpha.pixels().empty());
  write_file(path, writer.encode(image, alpha, display));
}

}  // namespace lambent
