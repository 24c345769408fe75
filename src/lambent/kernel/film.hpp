// Adding samples up, in an order that does not depend on who finished first.
#pragma once

#include "lambent/base/color.hpp"

namespace lambent::kernel {

/// What a finished path leaves behind.
struct alignas(16) SampleResult {
  Rgb radiance;
  uint32_t rays;
};

struct Tally {
  uint64_t rays = 0;
  uint64_t nonfinite_samples = 0;

  LAMBENT_PORTABLE Tally& operator+=(const Tally& other) {
    rays += other.rays;
    nonfinite_samples += other.nonfinite_samples;
    return *this;
  }
};

/// Zero bytes are an empty pixel.
struct FilmPixel {
  Vec3d sum;       ///< A float sum would be 1% off at a million samples.
  uint64_t count;  ///< Of the samples in the sum.

  /// Must be called in sample order. A sample that is not finite is counted and dropped.
  LAMBENT_PORTABLE void add(SampleResult sample, Tally& tally) {
    tally.rays += sample.rays;
    if (is_finite(sample.radiance)) {
      sum += to_double(sample.radiance);
      ++count;
    } else {
      ++tally.nonfinite_samples;
    }
  }

  Rgb mean() const { return count == 0 ? Rgb{} : to_float(sum / static_cast<double>(count)); }
};

}  // namespace lambent::kernel
