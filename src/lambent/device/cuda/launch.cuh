// The one place that launches kernels, and the warp operations that they share.
#pragma once

#include <type_traits>

#include "lambent/device/cuda/check.hpp"
#include "lambent/device/cuda/device_span.hpp"

namespace lambent::cuda {

inline constexpr uint32_t warp_size = 32;
/// Warp operations name every lane, so no lane may leave a kernel or skip one before the others.
inline constexpr uint32_t all_lanes = 0xffffffff;

__device__ inline uint32_t thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline uint32_t lane_index() { return threadIdx.x % warp_size; }
__device__ inline uint32_t lanes_where(bool condition) {
  return __ballot_sync(all_lanes, condition);
}
__device__ inline uint32_t count_lanes(bool condition) { return __popc(lanes_where(condition)); }
/// How many of `lanes` come before this one.
__device__ inline uint32_t rank_among(uint32_t lanes) {
  return __popc(lanes & ((1U << lane_index()) - 1));
}

struct Grid {
  uint32_t blocks;
  uint32_t threads_per_block;
  uint32_t shared_bytes = 0;  ///< For each block, besides what its kernel declares.

  static Grid covering(uint32_t threads, uint32_t threads_per_block) {
    return {(threads - 1) / threads_per_block + 1, threads_per_block};
  }
};

/// Whether a kernel that takes a T could be handed the host's memory.
template <class T>
inline constexpr bool may_point_anywhere = std::is_pointer_v<T>;
template <class T>
inline constexpr bool may_point_anywhere<kernel::Span<T>> = true;

// Static, because each source file has its own pointer to the record of faults.
template <class... Parameters>
static void launch(std::string_view operation, void (*entry)(Parameters...), Grid grid,
                   const std::type_identity_t<Parameters>&... arguments) {
  // No constructor runs on the way to the device, and compilers have miscompiled those that should.
  static_assert((std::is_trivially_copyable_v<Parameters> && ...),
                "kernel arguments are copied as bytes");
  static_assert(!(may_point_anywhere<Parameters> || ...), "kernels take memory as a DeviceSpan");
#ifdef LAMBENT_CHECKED
  const auto* record = &bounds_fault_record();
  check(cudaMemcpyToSymbol(kernel::bounds_fault_record, &record, sizeof record), operation);
#endif
  entry<<<grid.blocks, grid.threads_per_block, grid.shared_bytes>>>(arguments...);
  check(cudaGetLastError(), operation);
}

}  // namespace lambent::cuda
