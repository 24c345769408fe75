// UASTC, as in the Khronos Data Format Specification 1.4. A block has one to three subsets of
// texels, each with two colours as endpoints, and a weight between them for each texel.
#include <tbb/parallel_for.h>

#include <algorithm>
#include <optional>
#include <span>

#include "lambent/io/image/ktx2/bit_reader.hpp"
#include "lambent/io/image/ktx2/codecs.hpp"

namespace lambent::ktx2 {
namespace {

/// The subset of each texel.
using Pattern = std::string_view;

constexpr std::array<Pattern, 1> one_subset{"0000000000000000"};
constexpr std::array<Pattern, 30> two_subsets{
    "0011001100110011", "0001000100010001", "1000100010001000", "0001001100110111",
    "1111111011101100", "0011011101111111", "1110110010000000", "1111111011001000",
    "0000000000010011", "1100100000000000", "0000000101111111", "1111111111101000",
    "1110100000000000", "1111111100000000", "0000111111111111", "1111111111110000",
    "1000111011111111", "1111111101110001", "0111001100010000", "0011000100000000",
    "0000100011001110", "1111111101110011", "1000110011001110", "0011000100010000",
    "1111011101110011", "0110011001100110", "1111000000001111", "1010101010101010",
    "1111000011110000", "1001001101101100"};
constexpr std::array<Pattern, 11> three_subsets{
    "0000000011221122", "1111111100002222", "1111000000002222", "1111222200000000",
    "1120112011201120", "0112011201120112", "0211021102110211", "2000200021112111",
    "2012201220122012", "1111000022221111", "0022001100110022"};
constexpr std::array<Pattern, 19> subsets_of_mode_7{
    "0000111100000000", "0010001000100010", "1100110010000000", "0000000100110011",
    "1111111100001111", "0100010001000100", "0001001111111111", "0111001100110011",
    "1100000000111100", "0111011100000000", "0000000011101110", "1100000000001100",
    "0111001100000000", "0000000111111111", "1111111111110110", "1100110011001000",
    "1111111110001000", "0011011011001000", "1111011100000000"};

struct Mode {
  uint32_t code, code_bits;
  uint32_t hint_bits;  ///< For transcoding to other formats.
  uint32_t channels;   ///< 2 is luminance and alpha.
  /// An endpoint's channel is a digit in this base, which is 1, 3 or 5, above so many bits.
  uint32_t base, endpoint_bits;
  uint32_t weight_bits;
  uint32_t planes = 1;  ///< With 2, one channel has weights of its own.
  uint32_t subsets = 1;
  std::span<const Pattern> patterns = one_subset;
};

constexpr uint32_t solid_code = 0x17;

// Modes 0 to 7 and 9 to 18. Mode 8 is a solid colour.
constexpr auto modes = std::to_array<Mode>({
    {0x01, 4, 15, 3, 3, 6, 4},
    {0x35, 6, 15, 3, 1, 8, 2},
    {0x1d, 5, 15, 3, 1, 4, 3, 1, 2, two_subsets},
    {0x03, 5, 15, 3, 3, 2, 2, 1, 3, three_subsets},
    {0x13, 5, 15, 3, 5, 3, 2, 1, 2, two_subsets},
    {0x0b, 5, 15, 3, 1, 8, 3},
    {0x1b, 5, 15, 3, 5, 5, 2, 2},
    {0x07, 5, 15, 3, 5, 3, 2, 1, 2, subsets_of_mode_7},
    {0x0f, 5, 23, 4, 1, 4, 2, 1, 2, two_subsets},
    {0x02, 3, 17, 4, 3, 4, 4},
    {0x00, 2, 17, 4, 3, 4, 2, 2},
    {0x06, 3, 17, 4, 3, 6, 3},
    {0x1f, 5, 23, 4, 1, 8, 1, 2},
    {0x0d, 5, 23, 4, 1, 8, 2},
    {0x05, 7, 23, 2, 1, 8, 4},
    {0x15, 6, 23, 2, 1, 8, 2, 1, 2, two_subsets},
    {0x25, 6, 23, 2, 1, 8, 2, 2},
    {0x09, 4, 15, 3, 1, 5, 5},
});

/// Repeats the value's bits until they fill `wanted`.
uint32_t replicated(uint32_t value, uint32_t bits, uint32_t wanted) {
  uint32_t filled = bits;
  for (; filled < wanted; filled *= 2) value |= value << filled;
  return value >> (filled - wanted);
}

/// ASTC's endpoint unquantization, for the five ranges that UASTC uses.
uint32_t unquantized(uint32_t digit, uint32_t low_bits, const Mode& mode) {
  if (mode.base == 1) return replicated(low_bits, mode.endpoint_bits, 8);
  const uint32_t high = low_bits >> 1;
  const uint32_t mirror = (low_bits & 1) * 0x1ff;
  uint32_t value = 0;
  switch (mode.endpoint_bits) {
    case 2: value = 93 * digit + 0x116 * high; break;
    case 3: value = 26 * digit + (high << 7 | high << 1 | high >> 1); break;
    case 4: value = 22 * digit + (high << 6 | high); break;
    case 5: value = 6 * digit + (high << 5 | high >> 3); break;
    default: value = 5 * digit + (high << 4 | high >> 4);
  }
  return (mirror & 0x80) | (value ^ mirror) >> 2;
}

/// By subset, then by channel, and then low before high.
using Endpoints = std::array<uint32_t, 18>;

Endpoints read_endpoints(BitReader& bits, const Mode& mode) {
  const uint32_t count = 2 * mode.channels * mode.subsets;
  const uint32_t digits_of_group = mode.base == 3 ? 5 : 3;
  Endpoints values{};
  for (uint32_t first = 0; first < count && mode.base > 1; first += digits_of_group) {
    const uint32_t end = min(first + digits_of_group, count);
    uint32_t range = 1;
    for (uint32_t i = first; i < end; ++i) range *= mode.base;
    uint32_t group = bits.take(std::bit_width(range - 1));
    for (uint32_t i = first; i < end; ++i, group /= mode.base) values[i] = group % mode.base;
  }
  for (uint32_t i = 0; i < count; ++i) {
    values[i] = unquantized(values[i], bits.take(mode.endpoint_bits), mode);
  }
  return values;
}

/// Nothing if the block is not valid.
std::optional<Block> read_interpolated(BitReader& bits, const Mode& mode) {
  bits.take(mode.code_bits + mode.hint_bits);
  const uint32_t pattern_index = bits.take(std::bit_width(mode.patterns.size() - 1));
  if (pattern_index >= mode.patterns.size()) return std::nullopt;
  const Pattern pattern = mode.patterns[pattern_index];
  const uint32_t second_plane = mode.planes == 1 ? 4 : mode.channels == 2 ? 1 : bits.take(2);
  const Endpoints endpoints = read_endpoints(bits, mode);

  Block block{};
  uint32_t subsets_seen = 0;
  for (size_t texel = 0; texel < block.size(); ++texel) {
    const uint32_t subset = pattern[texel] - '0';
    // The top bit of a subset's first weight is 0, and is not stored.
    const uint32_t stored_bits = mode.weight_bits - (~subsets_seen >> subset & 1);
    subsets_seen |= 1 << subset;
    std::array<uint32_t, 2> weights{};
    for (uint32_t plane = 0; plane < mode.planes; ++plane) {
      weights[plane] = replicated(bits.take(stored_bits), mode.weight_bits, 6);
      if (weights[plane] > 32) ++weights[plane];
    }
    const auto channel = [&](uint32_t index) {
      const uint32_t weight = weights[index == second_plane ? 1 : 0];
      const uint32_t low = 2 * (subset * mode.channels + index);
      const uint32_t sum = endpoints[low] * (64 - weight) + endpoints[low + 1] * weight;
      return static_cast<uint8_t>((257 * sum + 32) >> 14);
    };
    block[texel] = mode.channels == 2 ? Rgba8{channel(0), channel(0), channel(0), channel(1)}
                                      : Rgba8{channel(0), channel(1), channel(2),
                                              mode.channels == 4 ? channel(3) : uint8_t{255}};
  }
  return block;
}

std::optional<Block> read_uastc_block(BitReader bits) {
  if (bits.peek(5) == solid_code) {
    bits.take(5);
    Block block{};
    block.fill(std::bit_cast<Rgba8>(bits.take(32)));
    return block;
  }
  for (const Mode& mode : modes) {
    if (bits.peek(mode.code_bits) == mode.code) return read_interpolated(bits, mode);
  }
  return std::nullopt;
}

}  // namespace

// The specification paints a block that is not valid magenta, which would spoil a data set unseen.
Bitmap decode_uastc(std::string_view blocks, Size size) {
  Bitmap bitmap(size);
  const Size grid = blocks_in(size);
  tbb::parallel_for(uint32_t{0}, grid.height, [&](uint32_t row) {
    for (uint32_t column = 0; column < grid.width; ++column) {
      const size_t offset = (size_t{row} * grid.width + column) * uastc_block_bytes;
      const std::optional<Block> block =
          read_uastc_block(BitReader(blocks.substr(offset, uastc_block_bytes)));
      if (!block) refuse_as_damaged();
      put_block(*block, column, row, bitmap);
    }
  });
  return bitmap;
}

}  // namespace lambent::ktx2
