#include "lambent/device/cuda/kernels.hpp"
#include "lambent/device/cuda/launch.cuh"
#include "lambent/kernel/caustics/delta_caustics.hpp"

namespace lambent::cuda {
namespace {

constexpr uint32_t threads_per_block = 128;

__global__ void __launch_bounds__(threads_per_block, 4)
    add_delta_caustics(const __grid_constant__ Job job, Items items,
                       DeviceSpan<kernel::SampleResult> results) {
  const uint32_t item = thread_index();
  if (item >= items.count()) return;
  results[item] = kernel::DeltaCaustics<CurandStreams>(job).apply(
      results[item], items.pixel_of(item), items.sample_of(item));
}

}  // namespace

void launch_add_delta_caustics(const Job& job, const Items& items,
                               DeviceSpan<kernel::SampleResult> results) {
  launch("starting add_delta_caustics", add_delta_caustics,
         Grid::covering(items.count(), threads_per_block), job, items, results);
}

}  // namespace lambent::cuda
