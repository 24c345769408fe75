#include "lambent/device/cuda/kernels.hpp"
#include "lambent/device/cuda/launch.cuh"
#include "lambent/kernel/caustics/delta_caustics.hpp"

namespace lambent::cuda {
namespace {

constexpr uint32_t threads_per_block = 128;

/// Each thread has a period's worth of items, and so about one to work on. That keeps warps full.
__global__ void __launch_bounds__(threads_per_block, 4)
    add_delta_caustics(const __grid_constant__ Job job, Items items,
                       DeviceSpan<kernel::SampleResult> results) {
  const kernel::DeltaCaustics<CurandStreams> caustics(job);
  const uint32_t first = thread_index() * job.frame.caustics_period;
  const uint32_t end = min(first + job.frame.caustics_period, items.count());
  for (uint32_t item = first;; ++item) {
    while (item < end && !caustics.takes(items.pixel_of(item), items.sample_of(item))) ++item;
    if (item >= end) return;
    results[item] = caustics.apply(results[item], items.pixel_of(item), items.sample_of(item));
  }
}

}  // namespace

void launch_add_delta_caustics(const Job& job, const Items& items,
                               DeviceSpan<kernel::SampleResult> results) {
  const uint32_t threads =
      (items.count() + job.frame.caustics_period - 1) / job.frame.caustics_period;
  launch("starting add_delta_caustics", add_delta_caustics,
         Grid::covering(threads, threads_per_block), job, items, results);
}

}  // namespace lambent::cuda
