// Image files made without Lambent's writers: byte by byte, or by the format's own library.
#pragma once

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>
#include <ImfTiledOutputFile.h>
#include <stb_image_write.h>

#include <functional>
#include <string>
#include <vector>

#include "lambent/image/image.hpp"

namespace lambent::test {

inline std::string bytes_of(std::initializer_list<uint32_t> values) {
  std::string bytes;
  for (const uint32_t value : values) bytes += static_cast<char>(value);
  return bytes;
}

inline std::string big_endian(uint32_t value) {
  return bytes_of({value >> 24, value >> 16, value >> 8, value});
}

inline std::string png_chunk(const std::string& type, const std::string& data) {
  uint32_t crc = ~0U;
  for (const uint8_t byte : type + data) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) * 0xedb88320);
  }
  return big_endian(data.size()) + type + data + big_endian(~crc);
}

/// A zlib stream of one block that is not compressed.
inline std::string zlib_stored(const std::string& data) {
  uint32_t low = 1;
  uint32_t high = 0;
  for (const uint8_t byte : data) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  const auto size = static_cast<uint32_t>(data.size());
  return bytes_of({0x78, 1, 1, size, size >> 8, ~size, ~size >> 8}) + data +
         big_endian(high << 16 | low);
}

enum class PngColor : uint8_t { grey = 0, rgb = 2, palette = 3, grey_alpha = 4 };

/// Holds one row, whatever `size` claims.
inline std::string png_file(Size size, uint32_t depth, PngColor color, const std::string& row,
                            const std::string& extra_chunks = "") {
  const std::string header = big_endian(size.width) + big_endian(size.height) +
                             bytes_of({depth, static_cast<uint32_t>(color), 0, 0, 0});
  return "\x89PNG\r\n\x1a\n" + png_chunk("IHDR", header) + extra_chunks +
         png_chunk("IDAT", zlib_stored('\0' + row)) + png_chunk("IEND", "");
}

/// 8x8 pixels of (200, 100, 50), by one of stb's `_to_func` writers.
template <class Writer, class... Options>
std::string stb_file(Writer writer, Options... options) {
  std::string pixels;
  for (int i = 0; i < 64; ++i) pixels += bytes_of({200, 100, 50});
  const auto append = [](void* context, void* data, int count) {
    static_cast<std::string*>(context)->append(static_cast<const char*>(data), count);
  };
  std::string bytes;
  writer(append, &bytes, 8, 8, 3, pixels.data(), options...);
  return bytes;
}

/// What `exr_file` holds by default, counted from the corner of the data window.
inline float exr_value(uint32_t x, uint32_t y, int channel) {
  return static_cast<float>(100 + x + 2 * y) * static_cast<float>(1 + channel);
}

/// Tiled if the header describes tiles.
inline std::string exr_file(
    Imf::Header header, std::initializer_list<const char*> channels,
    const std::function<float(uint32_t, uint32_t, int)>& value = exr_value) {
  const Imath::Box2i window = header.dataWindow();
  const Size size{static_cast<uint32_t>(window.size().x + 1),
                  static_cast<uint32_t>(window.size().y + 1)};
  std::vector<Raster<float>> planes(channels.size(), Raster<float>(size));
  Imf::FrameBuffer buffer;
  for (int channel = 0; const char* name : channels) {
    for (uint32_t y = 0; y < size.height; ++y) {
      for (uint32_t x = 0; x < size.width; ++x) planes[channel].at(x, y) = value(x, y, channel);
    }
    header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, planes[channel++].pixels().data(), window));
  }
  Imf::StdOSStream stream;
  if (header.hasTileDescription()) {
    Imf::TiledOutputFile file(stream, header);
    file.setFrameBuffer(buffer);
    file.writeTiles(0, file.numXTiles() - 1, 0, file.numYTiles() - 1);
  } else {
    Imf::OutputFile file(stream, header);
    file.setFrameBuffer(buffer);
    file.writePixels(static_cast<int>(size.height));
  }
  return stream.str();
}

/// 8x8 pixels of one colour.
inline std::string luminance_and_chroma_exr_file(Rgb color) {
  const std::vector<Imf::Rgba> pixels(64, Imf::Rgba(color.x, color.y, color.z));
  Imf::StdOSStream stream;
  {
    Imf::RgbaOutputFile file(stream, Imf::Header(8, 8), Imf::WRITE_YC);
    file.setFrameBuffer(pixels.data(), 1, 8);
    file.writePixels(8);
  }
  return stream.str();
}

}  // namespace lambent::test
