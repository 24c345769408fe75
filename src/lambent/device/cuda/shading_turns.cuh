#pragma once

#include "lambent/device/cuda/launch.cuh"

namespace lambent::cuda {

/// Has the warps of a block shade at the same time. Heavy shading is more code than the instruction
/// cache holds, and warps that run it together fetch it once.
///
/// All lanes of a warp call every method together.
class ShadingTurns {
 public:
  /// `called` is in shared memory. The whole block makes these together.
  __device__ explicit ShadingTurns(uint32_t& called) : called_(called) {
    if (threadIdx.x == 0) called = 0;
    __syncthreads();
  }

  /// Whether this warp or another wants to shade. If so, it waits until all that are still running
  /// have come here too, which takes each at most one round of the megakernel's loop. Since
  /// Volta, a barrier does not wait for warps that have exited.
  __device__ bool join(bool wanted) {
    // A vote, unlike a shuffle, tells the compiler that all lanes go the same way.
    const bool is_called =
        lane_index() == 0 && atomicMax(&called_, wanted ? joined_ + 1 : 0) != joined_;
    if (lanes_where(wanted || is_called) == 0) return false;
    ++joined_;
    __syncthreads();
    return true;
  }

 private:
  uint32_t& called_;  ///< How many turns the block has called for.
  uint32_t joined_ = 0;
};

}  // namespace lambent::cuda
