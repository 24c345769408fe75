#pragma once

#include "lambent/device/cuda/launch.cuh"
#include "lambent/kernel/span.hpp"

namespace lambent::cuda {

/// Hands out a batch's items. A warp takes them from the shared counter many at a time, which
/// keeps its paths close together in the picture and the counter quiet.
class ItemQueue {
 public:
  __device__ ItemQueue(uint32_t& counter, uint32_t count) : counter_(counter), count_(count) {}

  /// All lanes call it together. Returns none if it is not wanted, or the batch has run out.
  __device__ uint32_t take(bool wanted) {
    const uint32_t takers = lanes_where(wanted);
    const uint32_t taken = __popc(takers);
    const uint32_t rank = rank_among(takers);
    const uint32_t left = (0 - next_) % chunk_size;
    uint32_t item = next_ + rank;
    next_ += taken;
    if (taken > left) {
      const uint32_t mine = lane_index() == 0 ? atomicAdd(&counter_, chunk_size) : 0;
      const uint32_t chunk = __shfl_sync(all_lanes, mine, 0);
      if (rank >= left) item = chunk + rank - left;
      next_ = chunk + taken - left;
    }
    return wanted && item < count_ ? item : kernel::no_index;
  }

 private:
  static constexpr uint32_t chunk_size = 128;

  uint32_t& counter_;
  uint32_t count_;
  uint32_t next_ = 0;  ///< The same in all lanes.
};

}  // namespace lambent::cuda
