#include "lambent/io/image/exr.hpp"

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <ImfVersion.h>
#include <ImfXdr.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "lambent/base/error.hpp"
#include "lambent/base/names.hpp"
#include "lambent/io/image/byte_reader.hpp"
#include "lambent/io/image/exr_threads.hpp"
#include "lambent/io/image/limits.hpp"
#include "lambent/io/image/stored_image.hpp"

namespace lambent {
namespace {

// DWA keeps one half for a flat block of 8x8 pixels, and then deflates those.
constexpr Packing tightest_exr_packing{.pixels = 64 * best_deflate_ratio, .bytes = 2};

// Maps the named channels to x, y and z of `image`, whose top left pixel is `origin` in the file.
Imf::FrameBuffer frame_buffer(const Image& image, const Imath::V2i& origin,
                              std::span<const char* const> channels) {
  const Rgb& first = image.at(0, 0);
  const std::array components{&first.x, &first.y, &first.z};
  Imf::FrameBuffer buffer;
  for (size_t i = 0; i < channels.size(); ++i) {
    buffer.insert(channels[i], Imf::Slice::Make(Imf::FLOAT, components[i], origin, image.width(),
                                                image.height(), sizeof(Rgb)));
  }
  return buffer;
}

constexpr std::array rgb_channels{"R", "G", "B"};

uint64_t take_exr_count(ByteReader& reader) {
  uint32_t count = 0;
  std::memcpy(&count, reader.take(sizeof count).data(), sizeof count);
  return count;
}

std::string_view take_exr_name(ByteReader& reader) {
  const std::string_view name = reader.take(reader.rest().find('\0'));
  reader.take(1);
  return name;
}

bool has_size_of_its_type(const std::string& type, std::string_view value, int version) {
  if (!Imf::Attribute::knownType(type.c_str())) return true;
  if (ByteReader reader(value); type == "preview") {
    const uint64_t width = take_exr_count(reader);
    if (width * take_exr_count(reader) != reader.rest().size() / 4) return false;
  }
  Imf::StdISStream stream;
  stream.str(std::string(value));
  const std::unique_ptr<Imf::Attribute> attribute(Imf::Attribute::newAttribute(type.c_str()));
  attribute->readValueFrom(stream, static_cast<int>(value.size()), version);
  return stream.tellg() == value.size();
}

// OpenEXR allocates the size that an attribute claims before it reads the value. It also reads a
// known type at its own size, so an attribute of another size would hide the next from this check.
void check_attribute_sizes(std::string_view bytes) {
  Imf::staticInitialize();
  ByteReader reader(bytes.substr(sizeof(Imf::MAGIC)));
  const auto version = static_cast<int>(take_exr_count(reader));
  do {
    while (!take_exr_name(reader).empty()) {
      const std::string type(take_exr_name(reader));
      const std::string_view value = reader.take(take_exr_count(reader));
      if (!has_size_of_its_type(type, value, version)) throw InputError("the header is damaged");
    }
  } while (Imf::isMultiPart(version) && !reader.rest().starts_with('\0'));
}

// Opening a file already takes memory in proportion to its size, so the header is read alone first.
Imf::Header peek_header(Imf::IStream& stream) {
  int version = 0;
  stream.seekg(sizeof(Imf::MAGIC));
  Imf::Xdr::read<Imf::StreamIO>(stream, version);
  Imf::Header header;
  header.readFrom(stream, version);
  stream.seekg(0);
  return header;
}

Image read_channels(Imf::IStream& stream, Size size, std::span<const char* const> channels) {
  Imf::InputFile file(stream);
  const Imath::Box2i window = file.header().dataWindow();
  const auto read_last_rows = [&](uint32_t count) {
    const int top = window.max.y - static_cast<int>(count) + 1;
    Image image({size.width, count});
    file.setFrameBuffer(frame_buffer(image, {window.min.x, top}, channels));
    file.readPixels(top, window.max.y);
    return image;
  };
  read_last_rows(1);  // Most truncated files fail here, before the picture is allocated.
  return read_last_rows(size.height);
}

Image read_luminance(Imf::IStream& stream, Size size) {
  Image image = read_channels(stream, size, std::array{"Y"});
  for (Rgb& pixel : image.pixels()) pixel = Rgb::all(pixel.x);
  return image;
}

// Only the interface for halves can rebuild colour from subsampled chroma.
Image read_luminance_and_chroma(Imf::IStream& stream, Size size) {
  Imf::RgbaInputFile file(stream);
  const Imath::Box2i window = file.dataWindow();
  std::vector<Imf::Rgba> halves(size.area());
  file.setFrameBuffer(Imf::ComputeBasePointer(halves.data(), window), 1, size.width);
  file.readPixels(window.min.y, window.max.y);
  Image image(size);
  std::ranges::transform(halves, image.pixels().begin(), [](const Imf::Rgba& pixel) {
    return Rgb{pixel.r, pixel.g, pixel.b};
  });
  return image;
}

Size data_size(const Imf::Header& header, size_t byte_count) {
  const Imath::Box2i& window = header.dataWindow();
  const Size size = check_claimed_size(int64_t{window.max.x} - window.min.x + 1,
                                       int64_t{window.max.y} - window.min.y + 1, byte_count,
                                       tightest_exr_packing);
  if (header.hasTileDescription()) {
    const Imf::TileDescription tile = header.tileDescription();
    // A tile may be larger than its picture, and takes its full size in memory.
    if (uint64_t{tile.xSize} * tile.ySize > 4 * size.area() + (1 << 22)) {
      throw InputError("its tiles are far larger than the picture");
    }
  }
  return size;
}

Image read_data_window(Imf::IStream& stream, const Imf::Header& header, size_t byte_count) {
  const Size size = data_size(header, byte_count);
  const auto has = [&](const char* name) { return header.channels().findChannel(name) != nullptr; };
  if (std::ranges::any_of(rgb_channels, has)) return read_channels(stream, size, rgb_channels);
  if (!has("Y")) throw InputError("there is no channel named R, G, B or Y");
  return has("RY") ? read_luminance_and_chroma(stream, size) : read_luminance(stream, size);
}

Chromaticities chromaticities_of(const Imf::Header& header) {
  const auto xy = [](const Imath::V2f& point) { return Vec2{point.x, point.y}; };
  Chromaticities space;
  if (Imf::hasChromaticities(header)) {
    const Imf::Chromaticities& given = Imf::chromaticities(header);
    space = {xy(given.red), xy(given.green), xy(given.blue), xy(given.white)};
  }
  if (Imf::hasAdoptedNeutral(header)) space.neutral = xy(Imf::adoptedNeutral(header));
  return space;
}

// OpenEXR defines an environment map's directions by its data window alone. And a display window
// that shows none of the data is one that the writer forgot to move.
std::optional<DisplayWindow> display_window_of(const Imf::Header& header) {
  const Imath::Box2i& data = header.dataWindow();
  const Imath::Box2i& display = header.displayWindow();
  if (display == data || Imf::hasEnvmap(header) || !display.intersects(data)) return std::nullopt;
  return DisplayWindow{int64_t{display.min.x} - data.min.x, int64_t{display.min.y} - data.min.y,
                       int64_t{display.max.x} - display.min.x + 1,
                       int64_t{display.max.y} - display.min.y + 1};
}

// OpenEXR starts its messages with the stream's name, which means nothing to a user.
std::string_view reason_in(std::string_view message, const Imf::IStream& stream) {
  const std::string name = std::string(stream.fileName()) + "\". ";
  const size_t start = message.rfind(name);
  return start == std::string_view::npos ? message : message.substr(start + name.size());
}

/// Returns `read(stream, header)`, and turns OpenEXR's exceptions into ours.
template <class Read>
auto read_exr(std::string_view bytes, const Read& read) {
  const ExrThreads threads;
  Imf::StdISStream stream;
  stream.str(std::string(bytes));
  try {
    check_attribute_sizes(bytes);
    return read(stream, peek_header(stream));
  } catch (const Iex::BaseExc& error) {
    // Of an exception on one of its threads, OpenEXR passes on only the text.
    if (std::string_view(error.what()).ends_with(std::bad_alloc().what())) throw std::bad_alloc();
    throw InputError("the image is truncated, damaged or of an unsupported kind: " +
                     in_quotes(reason_in(error.what(), stream)));
  }
}

}  // namespace

bool is_exr(std::string_view bytes) {
  return bytes.size() >= sizeof(Imf::MAGIC) && Imf::isImfMagic(bytes.data());
}

Size exr_size(std::string_view bytes) {
  return read_exr(bytes, [&](Imf::IStream& /*stream*/, const Imf::Header& header) {
    const Size data = data_size(header, bytes.size());
    const std::optional<DisplayWindow> window = display_window_of(header);
    return window
               ? std::ranges::max(data, check_size(window->width, window->height), {}, &Size::area)
               : data;
  });
}

StoredImage decode_exr(std::string_view bytes) {
  return read_exr(bytes, [&](Imf::IStream& stream, const Imf::Header& header) -> StoredImage {
    return {read_data_window(stream, header, bytes.size()), to_rec709(chromaticities_of(header)),
            display_window_of(header),
            Imf::hasEnvmap(header) && Imf::envmap(header) == Imf::ENVMAP_CUBE};
  });
}

Alpha decode_exr_alpha(std::string_view bytes) {
  return read_exr(bytes, [&](Imf::IStream& stream, const Imf::Header& header) {
    if (header.channels().findChannel("A") == nullptr) return Alpha{};
    const Image image = read_channels(stream, data_size(header, bytes.size()), std::array{"A"});
    Alpha alpha(image.size());
    std::ranges::transform(image.pixels(), alpha.pixels().begin(), &Rgb::x);
    return alpha;
  });
}

}  // namespace lambent
