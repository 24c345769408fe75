// The megakernel. One block stays on each multiprocessor for a whole batch, and its warps share a
// pool of paths. They trace rays until none are waiting, then shade and finish paths until too few
// are, and so on. docs/architecture.md says why.
#pragma once

#include "lambent/device/cuda/kernels.hpp"
#include "lambent/device/cuda/path_pool.cuh"
#include "lambent/device/cuda/phases.cuh"
#include "lambent/kernel/integrator/integrator.hpp"

namespace lambent::cuda {

/// Chosen by measurement on Hopper. None of it can change a picture.
template <kernel::Features F>
struct Tuning {
  /// Its shading needs 128 registers: with 96 it is a fifth slower. The others have 80.
  static constexpr bool is_heavy = kernel::has(F, kernel::feature::metallic_roughness);
  static constexpr uint32_t blocks_per_multiprocessor = is_heavy ? 1 : 2;
  static constexpr uint32_t most_threads = is_heavy ? 512 : 384;
  /// A warp leaves traversal when no more lanes than this are still in it.
  static constexpr uint32_t least_busy_lanes = is_heavy ? 20 : 23;
  /// Shading begins when a warp finds no ray for more of its lanes than this.
  static constexpr uint32_t most_starving_lanes = is_heavy ? 11 : 1;
  /// Fewer paths than this wait for more of their kind, unless there is nothing else to do.
  static constexpr uint32_t least_to_shade = is_heavy ? 26 : 28;
};

/// What a path that is with no lane waits for. Paths that have hit something have a queue for each
/// ShadingGroup, from `first_shading` on.
template <kernel::Features F>
struct Queues {
  static constexpr uint32_t tracing = 0;
  static constexpr uint32_t finishing = 1;  ///< It has no ray left, or its last has hit nothing.
  static constexpr uint32_t first_shading = 2;
  static constexpr uint32_t count = first_shading + kernel::shading_group_count(F);
};

template <kernel::Features F>
struct SharedMemory {
  using Pool = PathPool<kernel::Path<F>, Queues<F>::count>;

  Phases phases;
  Pool pool;  ///< Last, because it is cut short.

  static constexpr uint32_t bytes_for(uint32_t rows) {
    return sizeof(SharedMemory) -
           (PoolLayout::most_rows - rows) * warp_size * sizeof(typename Pool::Slot);
  }

  static __device__ SharedMemory& of_this_block() {
    extern __shared__ uint32_t memory[];
    // The shuffle keeps the address in a register. The compiler would otherwise work it out again
    // for each use, from a special register that is slow to read.
    const auto address = static_cast<uint32_t>(__cvta_generic_to_shared(memory));
    return *static_cast<SharedMemory*>(
        __cvta_shared_to_generic(__shfl_sync(all_lanes, address, 0)));
  }
};

/// Keeps `value` in local memory while `work` runs. If the compiler had to free those registers by
/// itself, it would keep the value there all the time.
template <class T, class Work>
__device__ __forceinline__ void with_in_memory(T& value, const Work& work) {
  uint32_t words[sizeof(T) / 4];
  memcpy(words, &value, sizeof value);
  volatile uint32_t memory[sizeof(T) / 4];
  LAMBENT_UNROLL
  for (size_t i = 0; i < std::size(words); ++i) memory[i] = words[i];
  work();
  LAMBENT_UNROLL
  for (size_t i = 0; i < std::size(words); ++i) words[i] = memory[i];
  memcpy(&value, words, sizeof value);
}

template <kernel::Features F, class Tune = Tuning<F>>
__global__ void __launch_bounds__(Tune::most_threads, Tune::blocks_per_multiprocessor)
    megakernel(const __grid_constant__ Job job, const __grid_constant__ Items items, uint32_t rows,
               DeviceSpan<kernel::SampleResult> results, DeviceSpan<kernel::CameraHit> hits,
               DeviceSpan<BatchCounters> counters) {
  using kernel::no_index;
  using Queue = Queues<F>;
  SharedMemory<F>& shared = SharedMemory<F>::of_this_block();
  auto& pool = shared.pool;
  Phases& phases = shared.phases;
  pool.fill(rows, Queue::finishing);
  phases.set_shading(false);
  __syncthreads();
  const kernel::Integrator<F, CurandStreams> integrator(job);
  kernel::Traversal<F> traversal;
  kernel::TraversalStack<F> stack;
  kernel::CandidateStorage candidates;
  uint32_t traced = no_index;  // The slot of the path whose ray this lane traces.

  // Each of these returns the queue that the lane's slot goes to next.
  const auto shade = [&](uint32_t queue, uint32_t slot) __attribute__((always_inline)) {
    if (slot == no_index) return no_index;
    const auto record = [&items, hits, sample = &pool[slot].sample](const kernel::CameraHit& hit) {
      if (!hits.empty()) hits[items.item_of(*sample)] = hit;
      return !hits.empty();
    };
    // Layers need far more registers. In code of their own, their spills cost the others nothing.
    if (kernel::has(F, kernel::feature::layers) && LAMBENT_SELDOM(queue == Queue::count - 1)) {
      with_in_memory(
          traversal, [&]()
                         __attribute__((always_inline)) { integrator.shade(pool[slot], record); });
      traversal.pause();
    } else {
      integrator.template shade<F & ~kernel::feature::layers>(pool[slot], record);
    }
    return pool[slot].has_ray() ? +Queue::tracing : +Queue::finishing;
  };
  const auto finish_and_start_anew = [&](uint32_t slot) __attribute__((always_inline)) {
    // The counter is slow to answer, so it is asked first.
    const uint32_t takers = lanes_where(slot != no_index);
    const uint32_t first =
        lane_index() == 0 ? atomicAdd(&counters[0].next_item, __popc(takers)) : 0;
    if (slot != no_index && pool[slot].rays > 0) {
      const kernel::SampleId sample = pool[slot].sample;
      results[items.item_of(sample)] = integrator.finish(pool[slot]);
    }
    const uint32_t item = __shfl_sync(all_lanes, first, 0) + rank_among(takers);
    pool.retire(slot != no_index && item >= items.count());
    if (slot == no_index || item >= items.count()) return no_index;
    integrator.start(pool[slot], items.pixel_of(item), items.sample_of(item));
    return +Queue::tracing;
  };
  const auto end_ray = [&](uint32_t slot, const kernel::ClosestHit<F>& nearest,
                           kernel::CandidateStorage& candidates) __attribute__((always_inline)) {
    if (integrator.end_ray(pool[slot], nearest, candidates)) {
      return Queue::first_shading + static_cast<uint32_t>(integrator.shading_group(pool[slot]));
    }
    return pool[slot].has_ray() ? no_index : +Queue::finishing;
  };

  // The dearest work goes first, so that the warps end the phase close together.
  const auto choose_queue = [&](uint32_t least_paths) __attribute__((always_inline)) {
    uint32_t chosen = no_index;
    LAMBENT_UNROLL
    for (uint32_t queue = Queue::finishing; queue < Queue::count; ++queue) {
      if (count_lanes(pool.offers(queue)) >= least_paths) chosen = queue;
    }
    return chosen;
  };

  for (;;) {
    traversal.pause();
    const bool idle = traversal.finished();
    const uint32_t next =
        idle && traced != no_index ? end_ray(traced, traversal.nearest(), candidates) : no_index;
    pool.put(next, traced);
    if (next != no_index) traced = no_index;

    const uint32_t starving = count_lanes(traced == no_index && !pool.offers(Queue::tracing));
    if (starving > Tune::most_starving_lanes) phases.set_shading(true);
    // With the test at its end, the compiler does not take this for a loop that waits for a lock.
    if (phases.is_shading()) {
      uint32_t least_paths = starving == warp_size ? 1 : Tune::least_to_shade;
      do {
        const uint32_t queue = choose_queue(least_paths);
        if (queue == no_index) {
          phases.set_shading(false);
          break;
        }
        const uint32_t taken = pool.take(queue);
        pool.put(queue == Queue::finishing ? finish_and_start_anew(taken) : shade(queue, taken),
                 taken);
        least_paths = Tune::least_to_shade;
      } while (phases.is_shading());
    }

    const uint32_t taken = pool.take(Queue::tracing, traced == no_index);
    if (traced == no_index) traced = taken;
    if (idle && traced != no_index) integrator.begin_ray(pool[traced], traversal, stack);
    if (traced != no_index) integrator.resume_ray(pool[traced], traversal);

    const uint32_t busy = count_lanes(traced != no_index);
    if (busy == 0 && pool.have_all_retired()) return;
    // As the batch runs out and lanes stay empty, each ray that ends is handed in at once.
    const uint32_t too_few = lambent::min(+Tune::least_busy_lanes, lambent::max(busy, 1U) - 1);
    do {
      if (!traversal.finished()) integrator.advance(pool[traced], traversal, stack, candidates);
    } while (count_lanes(!traversal.finished()) > too_few);
  }
}

template <kernel::Features F, class Tune = Tuning<F>>
inline constexpr KernelNeeds needs_of{Tune::blocks_per_multiprocessor, Tune::most_threads,
                                      sizeof(typename SharedMemory<F>::Pool::Slot)};

}  // namespace lambent::cuda
