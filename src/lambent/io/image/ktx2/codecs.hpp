// The two codecs of Basis Universal. Both code blocks of 4x4 texels, and throw InputError with the
// reason alone.
#pragma once

#include <array>
#include <string_view>

#include "lambent/image/image.hpp"

namespace lambent::ktx2 {

/// In rows.
using Block = std::array<Rgba8, 16>;

inline Size blocks_in(Size size) { return {(size.width + 3) / 4, (size.height + 3) / 4}; }

/// Leaves out the texels that lie beyond the bitmap.
inline void put_block(const Block& block, uint32_t column, uint32_t row, Bitmap& bitmap) {
  for (uint32_t i = 0; i < block.size(); ++i) {
    const uint32_t x = 4 * column + i % 4;
    const uint32_t y = 4 * row + i / 4;
    if (x < bitmap.width() && y < bitmap.height()) bitmap.at(x, y) = block[i];
  }
}

inline constexpr size_t uastc_block_bytes = 16;

/// `blocks` has all that cover the size.
Bitmap decode_uastc(std::string_view blocks, Size size);

/// The first image of a file with BasisLZ supercompression. A second slice becomes alpha.
Bitmap decode_etc1s(std::string_view global_data, uint64_t image_count, std::string_view level,
                    Size size);

}  // namespace lambent::ktx2
