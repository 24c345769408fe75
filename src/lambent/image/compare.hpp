// How far one picture is from another.
#pragma once

#include "lambent/image/image.hpp"

namespace lambent {

/// Channels with the same bits are equal, even NaNs. Any other pair with a NaN or an infinity makes
/// all three measures infinite, never NaN, which would pass every test of the form `error > limit`.
struct Difference {
  double rmse = 0;
  /// The mean over all channels of (a - reference)^2 / (reference^2 + 0.01).
  double relative_mse = 0;
  /// mean(a) / mean(reference); 1 if both are 0.
  double mean_ratio = 1;
  uint64_t differing_pixels = 0;
};

/// Throws InputError if the sizes differ.
Difference compare(const Image& a, const Image& reference);

/// Black for a picture with no pixels.
Rgb mean(const Image& image);

/// Each pixel's relative error, to be shown with ToneMap::srgb: black for none, then dark violet up
/// to 0.1%, purple at 1%, orange at 10% and pale yellow from 100%. Throws as `compare` does.
Image heat_map(const Image& a, const Image& reference);

}  // namespace lambent
