// The megakernel. Its warps stay for a whole batch, and go round one loop: hand in the rays that
// have ended, shade if it is time to, begin new rays, traverse. docs/architecture.md says why.
#pragma once

#include "lambent/device/cuda/item_queue.cuh"
#include "lambent/device/cuda/kernels.hpp"
#include "lambent/device/cuda/path_pool.cuh"
#include "lambent/device/cuda/shading_turns.cuh"
#include "lambent/kernel/integrator.hpp"

namespace lambent::cuda {

inline constexpr uint32_t megakernel_block_size = 128;

/// Chosen by measurement on Hopper. None of it can change a picture.
template <kernel::Features F>
struct Tuning {
  /// Heavy shading does better with more registers than with more warps.
  static constexpr bool is_heavy = kernel::has(F, kernel::feature::metallic_roughness);
  static constexpr uint32_t blocks_per_multiprocessor = is_heavy ? 4 : 6;
  static constexpr uint32_t paths_per_warp = is_heavy ? 64 : 60;
  static constexpr bool shades_in_turns = is_heavy;
  /// The warp leaves traversal when no more lanes than this are still in it.
  static constexpr uint32_t least_busy_lanes = 23;
};

template <kernel::Features F, class Tune = Tuning<F>>
__global__ void __launch_bounds__(megakernel_block_size, Tune::blocks_per_multiprocessor)
    megakernel(const __grid_constant__ Job job, const __grid_constant__ Items items,
               DeviceSpan<kernel::SampleResult> results, DeviceSpan<BatchCounters> counters) {
  using kernel::no_index;
  using Pool = PathPool<kernel::Path<F>, Tune::paths_per_warp>;
  __shared__ typename Pool::Storage storage[megakernel_block_size / warp_size];
  Pool pool(storage[threadIdx.x / warp_size]);
  __shared__ uint32_t turns_called;
  ShadingTurns turns(turns_called);
  ItemQueue queue(counters[0].next_item, items.count());
  const kernel::Integrator<F, CurandStreams> integrator(job);

  // Each lane shades one waiting path, and puts a new one in the place of one that has finished.
  const auto shade_waiting_paths = [&]() __attribute__((always_inline)) {
    uint32_t slot = pool.take_waiting();
    bool vacant = false;
    if (slot != no_index) {
      kernel::Path<F>& path = pool[slot];
      if (path.has_hit) integrator.shade(path);
      vacant = !path.has_ray();
      if (vacant && path.rays > 0) {
        results[items.item_of(path.sample.pixel, path.sample.index)] = path.result();
      }
    }
    const uint32_t item = queue.take(vacant);
    if (item != no_index) {
      integrator.start(pool[slot], items.pixel_of(item), items.sample_of(item));
    } else if (vacant) {
      slot = no_index;
    }
    pool.put_ready(slot);
  };

  kernel::Traversal<F> traversal;
  kernel::TraversalStack<F> stack;
  kernel::CandidateStorage candidates;
  uint32_t slot = no_index;  // Of the path whose ray this lane traces.
  for (;;) {
    traversal.pause();
    const bool idle = traversal.finished();
    uint32_t handed_in = no_index;
    if (idle && slot != no_index) {
      integrator.end_ray(pool[slot], traversal.nearest(), candidates);
      if (!pool[slot].has_ray()) std::swap(handed_in, slot);
    }
    pool.put_waiting(handed_in);

    const bool would_starve = count_lanes(slot == no_index) > pool.ready();
    bool shades = pool.waiting() >= (would_starve ? 1 : warp_size);
    if constexpr (Tune::shades_in_turns) shades = turns.join(shades) && pool.waiting() > 0;
    if (shades) shade_waiting_paths();

    const uint32_t taken = pool.take_ready(slot == no_index);
    if (slot == no_index) slot = taken;
    if (idle && slot != no_index) integrator.begin_ray(pool[slot], traversal, stack);
    if (slot != no_index) integrator.resume_ray(pool[slot], traversal);

    const uint32_t busy = count_lanes(slot != no_index);
    if (busy == 0 && pool.waiting() == 0) return;
    // As the batch runs out and lanes stay empty, each ray that ends is handed in at once.
    const uint32_t too_few = lambent::min(Tune::least_busy_lanes, lambent::max(busy, 1U) - 1);
    do {
      if (!traversal.finished()) integrator.advance(pool[slot], traversal, stack, candidates);
    } while (count_lanes(!traversal.finished()) > too_few);
  }
}

}  // namespace lambent::cuda
