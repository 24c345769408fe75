// Small KTX2 and TIFF files, put together field by field.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "lambent/image/image.hpp"

namespace lambent::test {

/// Writes fields from the lowest bit of each byte upwards.
class Bits {
 public:
  Bits& put(uint64_t value, size_t count) {
    for (size_t i = 0; i < count; ++i, ++size_) {
      if (size_ % 8 == 0) bytes_.push_back(0);
      bytes_.back() = static_cast<char>(bytes_.back() | (value >> i & 1) << (size_ % 8));
    }
    return *this;
  }
  Bits& words(std::initializer_list<uint64_t> values) {
    for (const uint64_t value : values) put(value, 32);
    return *this;
  }
  /// A Huffman code of BasisLZ, in which each of the symbols below 2^bits has that many bits.
  Bits& even_code(uint32_t bits) {
    constexpr std::array<uint32_t, 21> order{17, 18, 19, 20, 0,  8, 7,  9, 6,  10, 5,
                                             11, 4,  12, 3,  13, 2, 14, 1, 15, 16};
    put(1 << bits, 14).put(order.size(), 5);
    for (const uint32_t length : order) put(length == bits ? 1 : 0, 3);
    for (int i = 0; i < 1 << bits; ++i) put(0, 1);
    return *this;
  }
  /// Of such a code, with its highest bit first.
  Bits& symbol(uint32_t value, uint32_t bits) {
    while (bits-- > 0) put(value >> bits, 1);
    return *this;
  }
  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
  size_t size_ = 0;
};

inline std::string ktx2_file(Size size, uint32_t vulkan_format, uint32_t model,
                             uint32_t supercompression, const std::string& level,
                             const std::string& global_data = "") {
  const std::string pair = Bits().words({16}).bytes() + std::string("KTXswizzle\0rgba\0", 16);
  constexpr uint64_t global_offset = 168;
  return "\xabKTX 20\xbb\r\n\x1a\n" +
         Bits()
             .words({vulkan_format, 1, size.width, size.height, 0, 0, 1, 1, supercompression, 104,
                     44, 148, pair.size()})
             .words({global_offset, 0, global_data.size(), 0, global_offset + global_data.size(), 0,
                     level.size(), 0, 0, 0})
             .words({44, 0, 0, model, 0, 0, 0, 0, 0, 0, 0})
             .bytes() +
         pair + global_data + level;
}

/// Two blocks of one endpoint, (16, 17, 31) in five bits with the second table of intensities. The
/// left block's columns run from dark to bright, and the right one is all darkest. The same slice
/// gives alpha.
inline std::string etc1s_file() {
  Bits endpoints;
  endpoints.even_code(5).even_code(5).even_code(5).even_code(3).put(0, 1);
  endpoints.symbol(1, 3).symbol(0, 5).symbol(1, 5).symbol(15, 5);
  Bits selectors;
  selectors.put(0, 3).even_code(8).words({0xe4e4e4e4});
  for (int row = 0; row < 4; ++row) selectors.symbol(0xe4, 8);
  Bits tables;
  tables.even_code(8).even_code(1).even_code(3).even_code(6).put(4, 13);
  // The first block steps to its endpoint, and the second takes its left neighbour's.
  const std::string slice = Bits().symbol(3, 8).symbol(0, 1).symbol(0, 3).symbol(1, 3).bytes();
  Bits global;
  global.put(1, 16).put(2, 16).words(
      {endpoints.bytes().size(), selectors.bytes().size(), tables.bytes().size(), 0});
  global.words({0, 0, slice.size(), 0, slice.size()});
  return ktx2_file({8, 3}, 0, 163, 1, slice,
                   global.bytes() + endpoints.bytes() + selectors.bytes() + tables.bytes());
}

/// One strip or tile of 16x16 pixels, with PackBits. All its bytes are 0x3c.
inline std::string tiff_file(uint32_t model, uint32_t channels, uint32_t bits, bool is_tiled) {
  std::string data;
  for (uint32_t i = 0; i < 16 * channels * bits / 8; ++i) data += "\xf1\x3c";
  std::vector<std::array<uint64_t, 2>> tags{
      {256, 16}, {257, 16}, {258, bits}, {259, 32773}, {262, model}};
  if (!is_tiled) tags.push_back({273, 8});
  tags.push_back({277, channels});
  if (is_tiled) tags.insert(tags.end(), {{322, 16}, {323, 16}, {324, 8}});
  tags.insert(tags.end(), {{is_tiled ? 325U : 279U, data.size()}, {339, bits == 32 ? 3U : 1U}});
  Bits directory;
  directory.put(tags.size(), 16);
  for (const auto& [tag, value] : tags) directory.put(tag, 16).put(3, 16).words({1, value});
  return Bits().words({0x2a4949, 8 + data.size()}).bytes() + data + directory.words({0}).bytes();
}

}  // namespace lambent::test
