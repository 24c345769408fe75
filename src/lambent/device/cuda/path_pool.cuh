#pragma once

#include <cuda/atomic>

#include "lambent/device/cuda/launch.cuh"
#include "lambent/device/cuda/pool_layout.hpp"
#include "lambent/kernel/intrinsics.hpp"

namespace lambent::cuda {

/// A block's paths, in shared memory. There are more of them than threads, so that a lane whose ray
/// has ended can trace another while the first waits for a warp's worth that need the same work.
///
/// The paths' slots form a table with a column for each lane. A slot is with a lane, or in one of
/// the queues, which have a bit for each slot and keep no order. Lanes take from their own column
/// first, so a whole warp puts or takes with one atomic instruction and no bank conflict. Ring
/// buffers, which keep the order, are 10% to 25% slower in simple scenes.
///
/// All lanes of a warp call every method together.
template <class Path, uint32_t QueueCount>
struct PathPool {
  /// An odd number of words, so that each column begins in a bank of its own.
  union Slot {
    Path path;
    uint32_t words[sizeof(Path) / 4 | 1];
  };

  uint32_t queues[QueueCount][warp_size];  ///< A word for each column, with a bit for each row.
  uint32_t paths_left;                     ///< Those that have not retired.
  /// Only the layout's rows are allocated.
  Slot slots[PoolLayout::most_rows * warp_size];

  /// Fills one queue with paths that have traced no ray. The whole block calls it, and must then
  /// synchronize.
  __device__ void fill(uint32_t rows, uint32_t first_queue) {
    for (uint32_t i = threadIdx.x; i < rows * warp_size; i += blockDim.x) slots[i].path = {};
    if (threadIdx.x == 0) paths_left = rows * warp_size;
    for (uint32_t queue = 0; queue < QueueCount && threadIdx.x < warp_size; ++queue) {
      queues[queue][threadIdx.x] = queue == first_queue ? ~0U >> (PoolLayout::most_rows - rows) : 0;
    }
  }

  __device__ Path& operator[](uint32_t slot) {
    return slots[kernel::in_bounds(slot, std::size(slots), "the pool of paths")].path;
  }

  /// Whether the queue has a slot in this lane's column. Other warps may change that at any moment.
  __device__ bool offers(uint32_t queue) const { return read(queues[queue][lane_index()]) != 0; }

  /// Each lane puts its slot into a queue of its choice, unless that is `no_index`.
  __device__ __forceinline__ void put(uint32_t queue, uint32_t slot) {
    order_accesses();
    if (queue != kernel::no_index) atomicOr(&word_of(queue, slot), 1U << (slot / warp_size));
  }

  /// A lane that wants no slot, or finds none, gets `no_index`.
  __device__ __forceinline__ uint32_t take(uint32_t queue, bool wanted = true) {
    uint32_t slot = take_from(queue, lane_index(), wanted);
    wanted &= slot == kernel::no_index;
    // A second try evens out the columns. A third gains nothing.
    if (lanes_where(wanted) != 0) {
      slot = lambent::min(slot, take_from(queue, (lane_index() + 11) % warp_size, wanted));
    }
    order_accesses();
    return slot;
  }

  /// For lanes whose slots are not to be used again.
  __device__ void retire(bool retires) {
    if (retires) atomicSub(&paths_left, 1);
  }
  __device__ bool have_all_retired() const { return lanes_where(read(paths_left) != 0) == 0; }

 private:
  static __device__ uint32_t read(const volatile uint32_t& word) { return word; }
  /// A path changes warps with its bit: what the giver wrote must be there for the taker.
  static __device__ void order_accesses() {
    ::cuda::atomic_thread_fence(::cuda::memory_order_acq_rel, ::cuda::thread_scope_block);
  }

  __device__ uint32_t& word_of(uint32_t queue, uint32_t slot) {
    return queues[kernel::in_bounds(queue, QueueCount, "the queues")][slot % warp_size];
  }

  __device__ __forceinline__ uint32_t take_from(uint32_t queue, uint32_t column, bool wanted) {
    uint32_t& word = word_of(queue, column);
    const uint32_t seen = read(word);
    // Each warp begins its search at another row, so that two seldom want the same.
    const uint32_t start = threadIdx.x / warp_size * 2;
    const uint32_t row = (kernel::highest_bit(__funnelshift_r(seen, seen, start)) + start) % 32;
    const uint32_t bit = wanted ? seen & (1U << row) : 0;
    return (atomicAnd(&word, ~bit) & bit) != 0 ? row * warp_size + column : kernel::no_index;
  }
};

}  // namespace lambent::cuda
