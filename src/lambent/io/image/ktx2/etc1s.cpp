// ETC1S with BasisLZ supercompression, as in the appendix of the KTX 2.0 specification. A block is
// two indices: into a codebook of endpoints, which give four colours, and into one of selectors,
// which pick one of those for each texel.
#include <algorithm>
#include <numeric>
#include <span>

#include "lambent/io/image/ktx2/bit_reader.hpp"
#include "lambent/io/image/ktx2/codecs.hpp"

namespace lambent::ktx2 {
namespace {

/// A canonical Huffman code, as in Deflate.
class HuffmanCode {
 public:
  explicit HuffmanCode(std::span<const uint8_t> lengths) : symbols_(lengths.size()) {
    std::iota(symbols_.begin(), symbols_.end(), 0);
    std::erase_if(symbols_, [&](uint32_t symbol) { return lengths[symbol] == 0; });
    std::ranges::stable_sort(symbols_, {}, [&](uint32_t symbol) { return lengths[symbol]; });
    for (const uint32_t symbol : symbols_) ++counts_[lengths[symbol]];
  }

  uint32_t decode(BitReader& bits) const {
    const uint32_t ahead = bits.peek(longest);
    // The code so far, less the first code of its length, and where those codes' symbols start.
    uint32_t offset = 0;
    uint32_t first = 0;
    for (uint32_t length = 1; length <= longest; ++length) {
      offset = 2 * offset + (ahead >> (length - 1) & 1);
      if (offset < counts_[length]) {
        bits.take(length);
        return symbols_[first + offset];
      }
      offset -= counts_[length];
      first += counts_[length];
    }
    refuse_as_damaged();
  }

  static constexpr uint32_t longest = 16;

 private:
  std::vector<uint32_t> symbols_;  ///< In the order of their codes.
  std::array<uint32_t, longest + 1> counts_{};
};

// The lengths of a code are themselves Huffman coded, with four more symbols for runs.
HuffmanCode read_code(BitReader& bits) {
  constexpr std::array<uint8_t, 21> order{17, 18, 19, 20, 0,  8, 7,  9, 6,  10, 5,
                                          11, 4,  12, 3,  13, 2, 14, 1, 15, 16};
  const uint32_t symbol_count = bits.take(14);
  if (symbol_count == 0) return HuffmanCode({});
  const uint32_t stored = bits.take(5);
  if (stored > order.size()) refuse_as_damaged();
  std::array<uint8_t, order.size()> length_lengths{};
  for (uint32_t i = 0; i < stored; ++i) length_lengths[order[i]] = bits.take(3);
  const HuffmanCode length_code(length_lengths);

  std::vector<uint8_t> lengths;
  while (lengths.size() < symbol_count) {
    const uint32_t symbol = length_code.decode(bits);
    if (symbol <= HuffmanCode::longest) {
      lengths.push_back(symbol);
    } else if (symbol <= 18) {
      lengths.insert(lengths.end(), symbol == 17 ? 3 + bits.take(3) : 11 + bits.take(7), 0);
    } else if (lengths.empty()) {
      refuse_as_damaged();
    } else {
      const uint8_t repeated = lengths.back();
      lengths.insert(lengths.end(), symbol == 19 ? 3 + bits.take(2) : 7 + bits.take(7), repeated);
    }
  }
  if (lengths.size() != symbol_count) refuse_as_damaged();
  return HuffmanCode(lengths);
}

/// A number in chunks of so many bits, each followed by a bit that tells whether there are more.
uint64_t read_chunked(BitReader& bits, uint32_t chunk_bits) {
  uint64_t value = 0;
  for (uint32_t shift = 0; shift < 32; shift += chunk_bits) {
    value |= uint64_t{bits.take(chunk_bits)} << shift;
    if (bits.take(1) == 0) return value;
  }
  refuse_as_damaged();
}

/// The four colours of an endpoint, from dark to bright.
using Palette = std::array<Rgba8, 4>;

Palette palette_of(std::array<uint32_t, 3> base, uint32_t intensity) {
  constexpr std::array<std::array<int, 2>, 8> steps{
      {{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}}};
  const auto color = [&](int step) {
    const auto channel = [&](uint32_t five_bits) {
      return static_cast<uint8_t>(
          clamp(static_cast<int>(five_bits << 3 | five_bits >> 2) + step, 0, 255));
    };
    return Rgba8{channel(base[0]), channel(base[1]), channel(base[2]), 255};
  };
  const auto [small, large] = steps[intensity];
  return {color(-large), color(-small), color(small), color(large)};
}

// Each is stored as its difference from the one before.
std::vector<Palette> read_palettes(BitReader bits, uint32_t count) {
  const std::array color_codes{read_code(bits), read_code(bits), read_code(bits)};
  const HuffmanCode intensity_code = read_code(bits);
  const bool is_grey = bits.take(1) != 0;
  std::array<uint32_t, 3> base{16, 16, 16};
  uint32_t intensity = 0;
  std::vector<Palette> palettes(count);
  for (Palette& palette : palettes) {
    intensity = (intensity + intensity_code.decode(bits)) % 8;
    for (uint32_t& channel : std::span(base).first(is_grey ? 1 : 3)) {
      channel = (channel + color_codes[channel <= 9 ? 0 : channel <= 21 ? 1 : 2].decode(bits)) % 32;
    }
    if (is_grey) base[2] = base[1] = base[0];
    palette = palette_of(base, intensity);
  }
  return palettes;
}

/// Each has two bits for a texel, from the lowest up.
std::vector<uint32_t> read_selectors(BitReader bits, uint32_t count) {
  if (bits.take(2) != 0) throw InputError("ETC1S with a global codebook is not valid in KTX2");
  const bool is_raw = bits.take(1) != 0;
  const HuffmanCode code = is_raw ? HuffmanCode({}) : read_code(bits);
  std::vector<uint32_t> selectors(count);
  for (size_t i = 0; i < count; ++i) {
    selectors[i] = is_raw || i == 0 ? bits.take(32) : selectors[i - 1];
    for (int row = 0; row < 4 && !is_raw && i > 0; ++row) {
      selectors[i] ^= (code.decode(bits) & 0xff) << (8 * row);
    }
  }
  return selectors;
}

/// In the order in which they are stored.
struct SliceCodes {
  explicit SliceCodes(BitReader bits)
      : prediction(read_code(bits)),
        endpoint_step(read_code(bits)),
        selector(read_code(bits)),
        selector_run(read_code(bits)),
        history_size(bits.take(13)) {}

  HuffmanCode prediction, endpoint_step, selector, selector_run;
  uint32_t history_size;
};

/// Reads the endpoint indices of a slice's blocks in rows. Most repeat a neighbour's.
class EndpointStream {
 public:
  EndpointStream(const SliceCodes& codes, size_t count, uint32_t columns)
      : codes_(codes),
        count_(count),
        predictions_((columns + 1) / 2),
        rows_{std::vector<uint32_t>(columns), std::vector<uint32_t>(columns)} {}

  uint32_t next(BitReader& bits, uint32_t column, uint32_t row) {
    enum Source : uint32_t { left, above, above_left, step };
    // One symbol has the sources of 2x2 blocks.
    if (column % 2 == 0 && row % 2 == 0) predictions_[column / 2] = next_prediction(bits);
    const uint32_t source = predictions_[column / 2] >> (4 * (row % 2) + 2 * (column % 2)) & 3;
    if ((column == 0 && (source == left || source == above_left)) ||
        (row == 0 && (source == above || source == above_left))) {
      refuse_as_damaged();
    }
    if (source == step) {
      latest_ = (latest_ + codes_.endpoint_step.decode(bits)) % count_;
    } else if (source != left) {
      latest_ = rows_[1 - row % 2][source == above ? column : column - 1];
    }
    return rows_[row % 2][column] = latest_;
  }

 private:
  uint32_t next_prediction(BitReader& bits) {
    constexpr uint32_t run_symbol = 256;
    if (run_ == 0) {
      const uint32_t symbol = codes_.prediction.decode(bits);
      if (symbol != run_symbol) return latest_prediction_ = symbol;
      run_ = 3 + read_chunked(bits, 4);
    }
    --run_;
    return latest_prediction_;
  }

  const SliceCodes& codes_;
  size_t count_;
  std::vector<uint32_t> predictions_;
  std::array<std::vector<uint32_t>, 2> rows_;
  uint32_t latest_ = 0;
  uint32_t latest_prediction_ = 0;
  uint64_t run_ = 0;
};

/// Reads the selector indices. Symbols past the codebook refer to a history of recent ones, in
/// which those that are used move towards the front. The last symbol starts a run of the first.
class SelectorStream {
 public:
  SelectorStream(const SliceCodes& codes, size_t count)
      : codes_(codes),
        count_(count),
        history_(max(codes.history_size, 1U)),
        oldest_(history_.size() / 2) {}

  uint32_t next(BitReader& bits) {
    if (run_ == 0) {
      const uint32_t symbol = codes_.selector.decode(bits);
      if (symbol < count_) return remember(symbol);
      if (symbol - count_ < codes_.history_size) return recall(symbol - count_);
      if (symbol - count_ > codes_.history_size) refuse_as_damaged();
      constexpr uint32_t long_run_symbol = 63;
      const uint32_t run_symbol = codes_.selector_run.decode(bits);
      run_ = 3 + (run_symbol == long_run_symbol ? read_chunked(bits, 7) : run_symbol);
    }
    --run_;
    return history_[0];
  }

 private:
  uint32_t remember(uint32_t selector) {
    history_[oldest_] = selector;
    if (++oldest_ == history_.size()) oldest_ = history_.size() / 2;
    return selector;
  }

  uint32_t recall(size_t place) {
    std::swap(history_[place], history_[place / 2]);
    return history_[place / 2];
  }

  const SliceCodes& codes_;
  size_t count_;
  std::vector<uint32_t> history_;
  size_t oldest_;
  uint64_t run_ = 0;
};

struct Codebooks {
  std::vector<Palette> palettes;
  std::vector<uint32_t> selectors;
  SliceCodes codes;
};

Bitmap decode_slice(BitReader bits, const Codebooks& books, Size size) {
  const Size grid = blocks_in(size);
  EndpointStream endpoints(books.codes, books.palettes.size(), grid.width);
  SelectorStream selectors(books.codes, books.selectors.size());
  // All indices are read first, so that a file which claims a huge size and ends early costs
  // little.
  std::vector<std::array<uint16_t, 2>> indices;
  for (uint32_t row = 0; row < grid.height; ++row) {
    for (uint32_t column = 0; column < grid.width; ++column) {
      indices.push_back({static_cast<uint16_t>(endpoints.next(bits, column, row)),
                         static_cast<uint16_t>(selectors.next(bits))});
    }
  }
  Bitmap bitmap(size);
  for (size_t i = 0; i < indices.size(); ++i) {
    const Palette& palette = books.palettes[indices[i][0]];
    const uint32_t selector = books.selectors[indices[i][1]];
    Block block{};
    for (size_t texel = 0; texel < block.size(); ++texel)
      block[texel] = palette[selector >> (2 * texel) & 3];
    put_block(block, i % grid.width, i / grid.width, bitmap);
  }
  return bitmap;
}

}  // namespace

Bitmap decode_etc1s(std::string_view global_data, uint64_t image_count, std::string_view level,
                    Size size) {
  constexpr uint64_t header_bytes = 20;
  constexpr uint64_t bytes_for_an_image = 20;
  BitReader header(global_data);
  const uint32_t endpoint_count = header.take(16);
  const uint32_t selector_count = header.take(16);
  if (endpoint_count == 0 || selector_count == 0) refuse_as_damaged();
  uint64_t offset = header_bytes + bytes_for_an_image * image_count;
  const auto next_section = [&] {
    const std::string_view section = part_of(global_data, offset, header.take(32));
    offset += section.size();
    return BitReader(section);
  };
  const Codebooks books{read_palettes(next_section(), endpoint_count),
                        read_selectors(next_section(), selector_count), SliceCodes(next_section())};

  header.take(32);  // The length of extended data.
  header.take(32);  // The first image's flags.
  const auto next_slice = [&] {
    const uint32_t start = header.take(32);
    return part_of(level, start, header.take(32));
  };
  Bitmap bitmap = decode_slice(BitReader(next_slice()), books, size);
  if (const std::string_view second = next_slice(); !second.empty()) {
    const Bitmap alpha = decode_slice(BitReader(second), books, size);
    for (size_t i = 0; i < size.area(); ++i) bitmap.pixels()[i].a = alpha.pixels()[i].g;
  }
  return bitmap;
}

}  // namespace lambent::ktx2
