#include "lambent/io/image/image_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "lambent/base/error.hpp"
#include "lambent/image/srgb.hpp"
#include "lambent/io/file.hpp"
#include "lambent/io/image/exr.hpp"
#include "lambent/io/image/limits.hpp"
#include "lambent/io/image/pfm.hpp"
#include "lambent/io/image/png.hpp"
#include "lambent/io/image/ppm.hpp"
#include "lambent/io/image/radiance.hpp"
#include "lambent/io/image/stb_bitmap.hpp"
#include "lambent/io/output_file.hpp"

namespace lambent {
namespace {

struct LinearReader {
  bool (*recognizes)(std::string_view bytes);
  Image (*decode)(std::string_view bytes);
};

constexpr std::array<LinearReader, 3> linear_readers{
    {{is_exr, decode_exr}, {is_pfm, decode_pfm}, {is_radiance, decode_radiance}}};

const LinearReader* find_linear_reader(std::string_view bytes) {
  for (const LinearReader& reader : linear_readers) {
    if (reader.recognizes(bytes)) return &reader;
  }
  return nullptr;
}

struct Writer {
  std::string_view extension;
  std::string (*encode)(const Image& image, Display display);
  void (*check_size)(Size size) = [](Size) {};
};

template <std::string (*encode)(const Bitmap&)>
std::string for_display(const Image& image, Display display) {
  return encode(to_display(image, display));
}

template <std::string (*encode)(const Image&)>
std::string linear(const Image& image, Display /*display*/) {
  return encode(image);
}

constexpr std::array<Writer, 4> writers{{{".png", for_display<encode_png>, check_png_size},
                                         {".ppm", for_display<encode_ppm>},
                                         {".exr", linear<encode_exr>},
                                         {".pfm", linear<encode_pfm>}}};

const Writer& find_writer(const std::filesystem::path& path, Size size) {
  try {
    const auto* writer = std::ranges::find(writers, extension_of(path), &Writer::extension);
    if (writer == writers.end()) throw InputError("the name must end in .png, .ppm, .exr or .pfm");
    check_sides(size.width, size.height);
    writer->check_size(size);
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
  return is_ppm(bytes) ? decode_ppm(bytes) : decode_with_stb(bytes);
}

Image read_image(const std::filesystem::path& path) {
  const std::string bytes = read_file(path);
  try {
    const LinearReader* reader = find_linear_reader(bytes);
    return reader != nullptr ? reader->decode(bytes) : decode_srgb(decode_bitmap(bytes));
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot read {}: {}", path.string(), error.what()));
  }
}

void check_image_output(const std::filesystem::path& path, Size size) {
  find_writer(path, size);
  check_writable(path);
}

void write_image(const std::filesystem::path& path, const Image& image, Display display) {
  write_file(path, find_writer(path, image.size()).encode(image, display));
}

}  // namespace lambent
