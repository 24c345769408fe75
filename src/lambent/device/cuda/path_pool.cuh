#pragma once

#include "lambent/device/cuda/launch.cuh"
#include "lambent/kernel/span.hpp"

namespace lambent::cuda {

/// What a path that is with no lane waits for.
enum class Wait : uint32_t {
  tracing,
  shading,   ///< Its ray has hit something.
  finishing  ///< It has no ray left, or its last has hit nothing.
};

/// An odd number, so that neighbouring slots lie in different banks.
template <class Path>
inline constexpr uint32_t words_in_a_slot = sizeof(Path) / 4 | 1;

/// The size of the largest pool that takes no more shared memory than that.
template <class Path>
constexpr uint32_t paths_within(uint32_t bytes) {
  return bytes / (4 * words_in_a_slot<Path> + 3);
}

/// A warp's paths, in shared memory. There are more of them than lanes, so that a lane whose ray
/// has ended can trace another while the first waits until there is a warp's worth to shade.
///
/// Each slot is with a lane, or on one of three stacks. All lanes call every method together, and
/// hold the same counts.
template <class Path, uint32_t Size>
class PathPool {
 public:
  struct Storage {
    union Slot {
      Path path;
      uint32_t words[words_in_a_slot<Path>];
    };

    Slot slots[Size];
    uint8_t stacks[3][Size];  ///< By `Wait`.
  };

  /// All slots begin as finished paths that have traced no ray.
  __device__ explicit PathPool(Storage& storage) : storage_(storage) {
    for (uint32_t slot = lane_index(); slot < Size; slot += warp_size) {
      storage.slots[slot].path = {};
      entry(Wait::finishing, slot) = slot;
    }
  }

  __device__ Path& operator[](uint32_t slot) {
    return storage_.slots[kernel::in_bounds(slot, Size, "the pool of paths")].path;
  }
  __device__ uint32_t count(Wait wait) const { return counts_[static_cast<uint32_t>(wait)]; }

  /// Puts the slots of the lanes for which `is_given`.
  __device__ __forceinline__ void put(Wait wait, uint32_t slot, bool is_given) {
    const uint32_t givers = lanes_where(is_given);
    if (is_given) entry(wait, count(wait) + rank_among(givers)) = slot;
    counts_[static_cast<uint32_t>(wait)] += __popc(givers);
  }

  /// A lane that gets no slot is given none.
  __device__ __forceinline__ uint32_t take(Wait wait, bool wanted = true) {
    __syncwarp(all_lanes);  // Slots change lanes here: what the giver wrote must be visible.
    const uint32_t takers = lanes_where(wanted);
    const uint32_t rank = rank_among(takers);
    const uint32_t held = count(wait);
    const uint32_t slot = wanted && rank < held ? entry(wait, held - 1 - rank) : kernel::no_index;
    counts_[static_cast<uint32_t>(wait)] -= lambent::min<uint32_t>(held, __popc(takers));
    __syncwarp(all_lanes);  // The entries may now be written again.
    return slot;
  }

 private:
  __device__ uint8_t& entry(Wait wait, uint32_t position) {
    return storage_.stacks[static_cast<uint32_t>(wait)]
                          [kernel::in_bounds(position, Size, "the pool's stacks")];
  }

  Storage& storage_;
  uint32_t counts_[3] = {0, 0, Size};
};

}  // namespace lambent::cuda
