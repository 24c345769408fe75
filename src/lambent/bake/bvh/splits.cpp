#include "lambent/bake/bvh/splits.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <array>

#include "lambent/bake/bvh/clipping.hpp"

namespace lambent::bake {
namespace {

using kernel::Primitive;

struct Bin {
  Bounds bounds;
  uint32_t entries = 0;  ///< References that begin here.
  uint32_t exits = 0;    ///< References that end here.
};

/// The bins of all three axes. Small nodes are the most numerous, and have few bins to set up.
template <uint32_t Capacity>
struct Bins {
  std::array<std::array<Bin, Capacity>, 3> axes;

  friend Bins merge(Bins sum, const Bins& other) {
    for (int axis = 0; axis < 3; ++axis) {
      for (uint32_t i = 0; i < Capacity; ++i) {
        sum.axes[axis][i].bounds.extend(other.axes[axis][i].bounds);
        sum.axes[axis][i].entries += other.axes[axis][i].entries;
        sum.axes[axis][i].exits += other.axes[axis][i].exits;
      }
    }
    return sum;
  }
};

/// Calls `add(sum, reference)` for all. The sums are of counts and boxes, so order cannot matter.
template <class Sum, class Add>
Sum reduce_references(std::span<const Reference> references, const Add& add) {
  const auto add_all = [&](const tbb::blocked_range<size_t>& range, Sum& sum) {
    for (size_t i = range.begin(); i < range.end(); ++i) add(sum, references[i]);
  };
  const tbb::blocked_range<size_t> all(0, references.size(), 8192);
  Sum total;
  if (!all.is_divisible()) {
    add_all(all, total);
    return total;
  }
  total = tbb::parallel_reduce(
      all, total,
      [&](const tbb::blocked_range<size_t>& range, Sum sum) {
        add_all(range, sum);
        return sum;
      },
      [](const Sum& a, const Sum& b) { return merge(a, b); });
  return total;
}

std::array<Binning, 3> bin_along_each_axis(const Bounds& bounds, uint32_t count) {
  std::array<Binning, 3> binnings;
  for (int axis = 0; axis < 3; ++axis) {
    const float size = bounds.size()[axis];
    binnings[axis] = size > 1e-30f
                         ? Binning{axis, count, bounds.low[axis], static_cast<float>(count) / size}
                         : Binning{axis, 1, 0, 0};
  }
  return binnings;
}

template <uint32_t Capacity>
Split cheapest_split(const std::array<Binning, 3>& binnings, const Bins<Capacity>& all_bins) {
  Split best;
  std::array<Side, Capacity> rights;
  for (const Binning& binning : binnings) {
    const auto& bins = all_bins.axes[binning.axis];
    Side right;
    for (uint32_t i = binning.count - 1; i > 0; --i) {
      right = {merge(right.bounds, bins[i].bounds), right.count + bins[i].exits};
      rights[i] = right;
    }
    Side left;
    for (uint32_t i = 1; i < binning.count; ++i) {
      left = {merge(left.bounds, bins[i - 1].bounds), left.count + bins[i - 1].entries};
      if (left.count == 0 || rights[i].count == 0) continue;
      const float cost = left.cost() + rights[i].cost();
      if (cost < best.cost) best = {cost, binning, i, left, rights[i]};
    }
  }
  return best;
}

template <uint32_t BinCount>
Split find_object_split_with(std::span<const Reference> references) {
  const auto centres = reduce_references<Bounds>(
      references,
      [](Bounds& sum, const Reference& reference) { sum.extend(reference.bounds.centre()); });
  const std::array<Binning, 3> binnings = bin_along_each_axis(centres, BinCount);
  const auto add = [&](Bins<BinCount>& sum, const Reference& reference) {
    const Vec3 centre = reference.bounds.centre();
    for (int axis = 0; axis < 3; ++axis) {
      Bin& bin = sum.axes[axis][binnings[axis].bin(centre[axis])];
      bin.bounds.extend(reference.bounds);
      ++bin.entries;
      ++bin.exits;
    }
  };
  return cheapest_split(binnings, reduce_references<Bins<BinCount>>(references, add));
}

template <uint32_t BinCount>
Split find_spatial_split_with(const PrimitiveList& primitives,
                              std::span<const Reference> references, const Bounds& bounds) {
  const std::array<Binning, 3> binnings = bin_along_each_axis(bounds, BinCount);
  const auto add = [&](Bins<BinCount>& sum, const Reference& reference) {
    for (int axis = 0; axis < 3; ++axis) {
      const Binning& binning = binnings[axis];
      auto& bins = sum.axes[axis];
      const uint32_t first = binning.bin(reference.bounds.low[axis]);
      const uint32_t last = binning.bin(reference.bounds.high[axis]);
      Bounds rest = reference.bounds;
      if (first < last) {
        const Primitive primitive = primitives[reference.primitive];
        for (uint32_t i = first; i < last; ++i) {
          const auto [part, beyond] = split_bounds(primitive, rest, axis, binning.plane(i + 1));
          bins[i].bounds.extend(part);
          rest = beyond;
        }
      }
      bins[last].bounds.extend(rest);
      ++bins[first].entries;
      ++bins[last].exits;
    }
  };
  return cheapest_split(binnings, reduce_references<Bins<BinCount>>(references, add));
}

/// The area that a side gains, for all of its references together.
float growth(const Side& side, const Side& wider) {
  return (wider.bounds.half_area() - side.bounds.half_area()) * static_cast<float>(side.count);
}

}  // namespace

Split find_object_split(std::span<const Reference> references) {
  if (references.size() <= 4) return find_object_split_with<4>(references);
  if (references.size() <= 32) return find_object_split_with<8>(references);
  return find_object_split_with<32>(references);
}

void apply_object_split(const Split& split, std::span<Reference> references) {
  const Binning& binning = split.binning;
  std::partition(references.begin(), references.end(), [&](const Reference& reference) {
    return binning.bin(reference.bounds.centre()[binning.axis]) < split.first_right_bin;
  });
}

Split find_spatial_split(const PrimitiveList& primitives, std::span<const Reference> references,
                         const Bounds& bounds) {
  if (references.size() <= 256) return find_spatial_split_with<8>(primitives, references, bounds);
  return find_spatial_split_with<32>(primitives, references, bounds);
}

Halves apply_spatial_split(Split split, const PrimitiveList& primitives,
                           std::span<const Reference> references) {
  const Binning& binning = split.binning;
  const int axis = binning.axis;
  Halves halves;
  halves.left.reserve(split.left.count);
  halves.right.reserve(split.right.count);
  for (const Reference& whole : references) {
    if (binning.bin(whole.bounds.high[axis]) < split.first_right_bin) {
      halves.left.push_back(whole);
      continue;
    }
    if (binning.bin(whole.bounds.low[axis]) >= split.first_right_bin) {
      halves.right.push_back(whole);
      continue;
    }

    // Reference unsplitting: it may be cheaper to grow one side around the whole reference.
    Side& left = split.left;
    Side& right = split.right;
    const Side wider_left{merge(left.bounds, whole.bounds), left.count};
    const Side wider_right{merge(right.bounds, whole.bounds), right.count};
    const float gain_left = right.bounds.half_area() - growth(left, wider_left);
    const float gain_right = left.bounds.half_area() - growth(right, wider_right);
    if (gain_left > 0 && gain_left >= gain_right && right.count > 1) {
      halves.left.push_back(whole);
      left = wider_left;
      --right.count;
    } else if (gain_right > 0 && left.count > 1) {
      halves.right.push_back(whole);
      right = wider_right;
      --left.count;
    } else {
      const auto [left_part, right_part] = split_bounds(primitives[whole.primitive], whole.bounds,
                                                        axis, binning.plane(split.first_right_bin));
      if (!left_part.empty()) halves.left.push_back({left_part, whole.primitive});
      if (!right_part.empty()) halves.right.push_back({right_part, whole.primitive});
    }
  }
  return halves;
}

}  // namespace lambent::bake
