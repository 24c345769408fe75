// Sampling discrete distributions.
#pragma once

#include "lambent/kernel/intrinsics.hpp"
#include "lambent/kernel/span.hpp"

namespace lambent::kernel {

/// One column of Walker's alias table.
struct alignas(8) AliasEntry {
  float keep;  ///< The chance of staying with this column.
  uint32_t alias;
};

/// Samples an index in constant time. It takes two random numbers, because one has too few bits for
/// a large table.
LAMBENT_PORTABLE uint32_t sample_alias(ConstSpan<AliasEntry> table, uint32_t column_bits, float u) {
  const auto column = static_cast<uint32_t>((uint64_t{column_bits} * table.size) >> 32);
  const AliasEntry entry = table[column];
  return u < entry.keep ? column : entry.alias;
}

struct Interval {
  uint32_t index;
  float position;  ///< Where in the interval the number fell: uniform in [0, 1) again.
};

/// A CDF that is short enough to be searched within a cache line or two.
template <uint32_t Size>
struct SmallCdf {
  std::array<float, Size> ends;

  LAMBENT_PORTABLE float probability(uint32_t index) const { return ends[index] - start_of(index); }

  LAMBENT_PORTABLE Interval sample(float u) const {
    uint32_t first = 0;
    LAMBENT_UNROLL
    for (uint32_t count = Size; count > 1; count -= count / 2) {
      if (ends[first + count / 2 - 1] <= u) first += count / 2;
    }
    return {first, min((u - start_of(first)) / probability(first), one_below_one)};
  }

  /// Makes the CDF out of weights that have been put into `ends`, and returns their sum. If that is
  /// zero, the first gets all.
  LAMBENT_PORTABLE float normalize() {
    float total = 0;
    for (float& end : ends) end = total += end;
    for (float& end : ends) end = end < total ? min(end / total, 1.0f) : 1;
    return total;
  }

 private:
  LAMBENT_PORTABLE float start_of(uint32_t index) const { return index > 0 ? ends[index - 1] : 0; }
};

/// Picks one of a stream of candidates in proportion to their weights, with a single random number.
class Reservoir {
 public:
  LAMBENT_PORTABLE explicit Reservoir(float u) : u_(u) {}

  /// Whether this candidate replaces the one that was kept. Its weight is above 0.
  LAMBENT_PORTABLE bool offer(float weight) {
    total_ += weight;
    const float share = weight / total_;
    const bool is_kept = u_ < share;
    u_ = min(is_kept ? u_ / share : (u_ - share) / (1 - share), one_below_one);
    return is_kept;
  }

  LAMBENT_PORTABLE float total() const { return total_; }

 private:
  float u_;
  float total_ = 0;
};

/// For a CDF of that many intervals.
LAMBENT_PORTABLE uint32_t guide_size(uint32_t intervals) {
  return (1U << highest_bit(intervals)) + 1;
}

/// Inverts a CDF, which unlike an alias table preserves stratification. `guide` has the answers for
/// evenly spaced numbers from 0 to 1, a power of two apart, so that a binary search has only a step
/// or two left (Chen and Asau 1974).
LAMBENT_PORTABLE Interval sample_cumulative(ConstSpan<float> cumulative, ConstSpan<uint32_t> guide,
                                            float u) {
  const auto bucket = static_cast<uint32_t>(u * static_cast<float>(guide.size - 1));
  uint32_t first = guide[bucket];
  LAMBENT_KEEP_LOOP
  for (uint32_t count = guide[bucket + 1] + 1 - first; count > 1;) {
    const uint32_t half = count / 2;
    if (cumulative[first + half] <= u) first += half;
    count -= half;
  }
  const float start = cumulative[first];
  return {first, min((u - start) / (cumulative[first + 1] - start), one_below_one)};
}

}  // namespace lambent::kernel
