// The largest pictures that Lambent reads and writes.
#pragma once

#include "lambent/image/image.hpp"

namespace lambent {

/// stb and OpenEXR count a row's bytes in `int`, several times over.
inline constexpr int64_t longest_image_side = int64_t{1} << 22;
/// For reading only: 32768x16384, which takes 6 GiB as floats.
inline constexpr int64_t most_pixels_read = int64_t{1} << 29;

/// One byte of a deflate stream stands for at most this many.
inline constexpr uint64_t best_deflate_ratio = 1032;

/// A format at its tightest: it needs at least `bytes` for every `pixels`.
struct Packing {
  uint64_t pixels = 1;
  uint64_t bytes = 1;
};

/// Throws InputError unless both sides are from 1 to `longest_image_side`.
void check_sides(int64_t width, int64_t height);

/// The size that a header claims, checked before any memory is taken for it. Throws InputError if
/// it is past the limits, or more than `byte_count` bytes can hold.
Size check_claimed_size(int64_t width, int64_t height, size_t byte_count, Packing packing);

}  // namespace lambent
