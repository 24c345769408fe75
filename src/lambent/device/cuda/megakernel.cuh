// The megakernel. One or two blocks stay on each multiprocessor for a whole batch, and a block's
// warps share a pool of paths. They trace rays until none are waiting, then shade and finish paths
// until too few are, and so on. docs/architecture.md says why.
#pragma once

#include "lambent/device/cuda/kernels.hpp"
#include "lambent/device/cuda/path_pool.cuh"
#include "lambent/device/cuda/phases.cuh"
#include "lambent/kernel/integrator/integrator.hpp"

namespace lambent::cuda {

/// Chosen by measurement on Hopper. None of it can change a picture.
template <kernel::Features F>
struct Tuning {
  /// A heavy variant gets 128 registers, since with 96 it is a fifth slower. A light one gets 80.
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

/// What a path that is with no lane waits for.
namespace queue {
inline constexpr uint32_t tracing = 0;
inline constexpr uint32_t finishing = 1;  ///< It has no ray left, or its last has hit nothing.
inline constexpr uint32_t first_shading = 2;
inline constexpr uint32_t none = kernel::no_index;

__device__ constexpr uint32_t shading(kernel::ShadingGroup group) {
  return first_shading + static_cast<uint32_t>(group);
}
}  // namespace queue

template <kernel::Features F>
struct SharedMemory {
  static constexpr uint32_t queue_count = queue::first_shading + kernel::shading_group_count(F);
  using Pool = PathPool<kernel::Path<F>, queue_count>;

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

/// A copy in local memory, which frees a value's registers for a while. If the compiler had to free
/// them by itself, it would keep the value in memory all the time.
template <class T>
class Parked {
 public:
  __device__ __forceinline__ explicit Parked(const T& value) {
    Words words;
    memcpy(words, &value, sizeof value);
    LAMBENT_UNROLL
    for (size_t i = 0; i < std::size(words); ++i) memory_[i] = words[i];
  }

  __device__ __forceinline__ T value() const {
    Words words;
    LAMBENT_UNROLL
    for (size_t i = 0; i < std::size(words); ++i) words[i] = memory_[i];
    T copy;
    memcpy(&copy, words, sizeof copy);
    return copy;
  }

 private:
  using Words = uint32_t[sizeof(T) / 4];
  volatile Words memory_;
};

/// Where a batch's results go. `hits` is empty unless an AOV needs them.
struct BatchOutputs {
  DeviceSpan<kernel::SampleResult> results;
  DeviceSpan<kernel::CameraHit> hits;
  DeviceSpan<BatchCounters> counters;
};

/// One lane's part of a warp's work. All lanes call the public methods together.
template <kernel::Features F>
class Lane {
 public:
  /// The stack and the candidates live in local memory. As members they would drag the rest there.
  __device__ Lane(const Job& job, const Items& items, const BatchOutputs& outputs,
                  SharedMemory<F>& shared, kernel::TraversalStack<F>& stack,
                  kernel::CandidateStorage& candidates)
      : integrator_(job),
        items_(items),
        outputs_(outputs),
        pool_(shared.pool),
        phases_(shared.phases),
        stack_(stack),
        candidates_(candidates) {}

  /// After a shadow ray the lane keeps its path, if that has another ray.
  __device__ __forceinline__ void hand_in_ended_rays() {
    traversal_.pause();
    const uint32_t next = traversal_.finished() && is_busy() ? end_ray() : queue::none;
    pool_.put(next, traced_);
    if (next != queue::none) traced_ = no_slot;
  }

  __device__ __forceinline__ void shade_if_it_is_time() {
    const uint32_t starving = count_lanes(!is_busy() && !pool_.offers(queue::tracing));
    if (starving > Tune::most_starving_lanes) phases_.set_shading(true);
    if (!phases_.is_shading()) return;
    uint32_t least_paths = starving == warp_size ? 1 : Tune::least_to_shade;
    // With the test at its end, the compiler does not take this for a loop that waits for a lock,
    // and so still knows that the lanes run together.
    do {
      const uint32_t from = choose_queue(least_paths);
      if (from == queue::none) return phases_.set_shading(false);
      const uint32_t slot = pool_.take(from);
      pool_.put(from == queue::finishing ? finish_and_start_anew(slot) : shade(from, slot), slot);
      least_paths = Tune::least_to_shade;
    } while (phases_.is_shading());
  }

  __device__ __forceinline__ void begin_rays() {
    const uint32_t taken = pool_.take(queue::tracing, !is_busy());
    if (!is_busy()) traced_ = taken;
    if (traversal_.finished() && is_busy()) integrator_.begin_ray(path(), traversal_, stack_);
    if (is_busy()) integrator_.resume_ray(path(), traversal_);
  }

  /// Until enough rays have ended. Returns false if the batch is over.
  __device__ __forceinline__ bool traverse() {
    const uint32_t busy = count_lanes(is_busy());
    if (busy == 0 && pool_.have_all_retired()) return false;
    // As the batch runs out and lanes stay empty, each ray that ends is handed in at once.
    const uint32_t too_few = lambent::min(+Tune::least_busy_lanes, lambent::max(busy, 1U) - 1);
    do {
      if (!traversal_.finished()) integrator_.advance(path(), traversal_, stack_, candidates_);
    } while (count_lanes(!traversal_.finished()) > too_few);
    return true;
  }

 private:
  using Tune = Tuning<F>;
  static constexpr uint32_t no_slot = kernel::no_index;

  __device__ bool is_busy() const { return traced_ != no_slot; }
  __device__ kernel::Path<F>& path() const { return pool_[traced_]; }

  /// The dearest work goes first, so that the warps end the phase close together.
  __device__ __forceinline__ uint32_t choose_queue(uint32_t least_paths) const {
    uint32_t chosen = queue::none;
    LAMBENT_UNROLL
    for (uint32_t each = queue::finishing; each < SharedMemory<F>::queue_count; ++each) {
      if (count_lanes(pool_.offers(each)) >= least_paths) chosen = each;
    }
    return chosen;
  }

  // Each of these three returns the queue that the path goes to next.

  __device__ __forceinline__ uint32_t end_ray() {
    if (integrator_.end_ray(path(), traversal_.nearest(), candidates_)) {
      return queue::shading(integrator_.shading_group(path()));
    }
    return path().has_ray() ? +queue::none : +queue::finishing;
  }

  __device__ __forceinline__ uint32_t shade(uint32_t from, uint32_t slot) {
    if (slot == no_slot) return queue::none;
    kernel::Path<F>& shaded = pool_[slot];
    const auto record = [&](const kernel::CameraHit& hit) {
      if (!outputs_.hits.empty()) outputs_.hits[items_.item_of(shaded.sample)] = hit;
      return !outputs_.hits.empty();
    };
    // Layers need far more registers. In code of their own, their spills cost the others nothing.
    if (kernel::has(F, kernel::feature::layers) &&
        LAMBENT_SELDOM(from == queue::shading(kernel::ShadingGroup::layered))) {
      const Parked<kernel::Traversal<F>> parked(traversal_);
      integrator_.shade(shaded, record);
      traversal_ = parked.value();
      traversal_.pause();
    } else {
      integrator_.template shade<F & ~kernel::feature::layers>(shaded, record);
    }
    return shaded.has_ray() ? +queue::tracing : +queue::finishing;
  }

  __device__ __forceinline__ uint32_t finish_and_start_anew(uint32_t slot) {
    // The counter is slow to answer, so it is asked first.
    const uint32_t takers = lanes_where(slot != no_slot);
    const uint32_t first =
        lane_index() == 0 ? atomicAdd(&outputs_.counters[0].next_item, __popc(takers)) : 0;
    if (slot != no_slot && pool_[slot].rays > 0) {
      const kernel::SampleId sample = pool_[slot].sample;
      outputs_.results[items_.item_of(sample)] = integrator_.finish(pool_[slot]);
    }
    const uint32_t item = __shfl_sync(all_lanes, first, 0) + rank_among(takers);
    pool_.retire(slot != no_slot && item >= items_.count());
    if (slot == no_slot || item >= items_.count()) return queue::none;
    integrator_.start(pool_[slot], items_.pixel_of(item), items_.sample_of(item));
    return queue::tracing;
  }

  const kernel::Integrator<F, CurandStreams> integrator_;
  const Items& items_;
  const BatchOutputs& outputs_;
  typename SharedMemory<F>::Pool& pool_;
  Phases& phases_;
  kernel::TraversalStack<F>& stack_;
  kernel::CandidateStorage& candidates_;
  kernel::Traversal<F> traversal_;
  uint32_t traced_ = no_slot;  ///< The slot of the path whose ray it traces.
};

template <kernel::Features F>
__global__ void __launch_bounds__(Tuning<F>::most_threads, Tuning<F>::blocks_per_multiprocessor)
    megakernel(const __grid_constant__ Job job, const __grid_constant__ Items items,
               const __grid_constant__ BatchOutputs outputs, uint32_t rows) {
  SharedMemory<F>& shared = SharedMemory<F>::of_this_block();
  shared.pool.fill(rows, queue::finishing);
  shared.phases.set_shading(false);
  __syncthreads();

  kernel::TraversalStack<F> stack;
  kernel::CandidateStorage candidates;
  Lane<F> lane(job, items, outputs, shared, stack, candidates);
  do {
    lane.hand_in_ended_rays();
    lane.shade_if_it_is_time();
    lane.begin_rays();
  } while (lane.traverse());
}

template <kernel::Features F>
inline constexpr KernelNeeds needs_of{Tuning<F>::blocks_per_multiprocessor, Tuning<F>::most_threads,
                                      sizeof(typename SharedMemory<F>::Pool::Slot)};

}  // namespace lambent::cuda
