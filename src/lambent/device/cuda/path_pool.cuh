#pragma once

#include "lambent/device/cuda/launch.cuh"
#include "lambent/kernel/span.hpp"

namespace lambent::cuda {

/// A warp's paths, in shared memory. There are more of them than lanes, so that a lane whose ray
/// has ended can trace another while the first waits until there is a warp's worth to shade.
///
/// Each slot is with a lane, or on one of two stacks: waiting to be shaded, or ready to be traced.
/// All lanes call every method together, and hold the same counts.
template <class Path, uint32_t Size>
class PathPool {
 public:
  struct Storage {
    /// An odd number of words, so that neighbouring slots lie in different banks.
    union Slot {
      Path path;
      uint32_t words[sizeof(Path) / 4 | 1];
    };

    Slot slots[Size];
    /// Ready slots from the bottom, waiting ones from the top. A slot is on one, so they never
    /// meet.
    uint8_t stacks[Size];
  };

  /// All slots begin waiting, as paths that have traced no ray.
  __device__ explicit PathPool(Storage& storage) : storage_(storage) {
    for (uint32_t slot = lane_index(); slot < Size; slot += warp_size) {
      storage.slots[slot].path = {};
      storage.stacks[slot] = slot;
    }
  }

  __device__ Path& operator[](uint32_t slot) {
    return storage_.slots[kernel::in_bounds(slot, Size, "the pool of paths")].path;
  }
  __device__ uint32_t waiting() const { return waiting_; }
  __device__ uint32_t ready() const { return ready_; }

  /// A lane with nothing to put passes none, and one that gets nothing is given none.
  __device__ void put_waiting(uint32_t slot) { put<true>(waiting_, slot); }
  __device__ void put_ready(uint32_t slot) { put<false>(ready_, slot); }
  __device__ uint32_t take_waiting() { return take<true>(waiting_, true); }
  __device__ uint32_t take_ready(bool wanted) { return take<false>(ready_, wanted); }

 private:
  template <bool FromTop>
  __device__ uint8_t& entry(uint32_t position) {
    return storage_.stacks[kernel::in_bounds(FromTop ? Size - 1 - position : position, Size,
                                             "the pool's stacks")];
  }

  template <bool FromTop>
  __device__ void put(uint32_t& count, uint32_t slot) {
    const uint32_t givers = lanes_where(slot != kernel::no_index);
    if (slot != kernel::no_index) entry<FromTop>(count + rank_among(givers)) = slot;
    count += __popc(givers);
  }

  template <bool FromTop>
  __device__ uint32_t take(uint32_t& count, bool wanted) {
    __syncwarp(all_lanes);  // Slots change lanes here: what the giver wrote must be visible.
    const uint32_t takers = lanes_where(wanted);
    const uint32_t rank = rank_among(takers);
    const uint32_t slot =
        wanted && rank < count ? entry<FromTop>(count - 1 - rank) : kernel::no_index;
    count -= lambent::min<uint32_t>(count, __popc(takers));
    __syncwarp(all_lanes);  // The entries may now be written again.
    return slot;
  }

  Storage& storage_;
  uint32_t waiting_ = Size;
  uint32_t ready_ = 0;
};

}  // namespace lambent::cuda
