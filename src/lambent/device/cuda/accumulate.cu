#include "lambent/device/cuda/kernels.hpp"
#include "lambent/device/cuda/launch.cuh"

namespace lambent::cuda {
namespace {

/// Integer sums, whose order cannot matter.
__device__ void add_across_warp(uint64_t& total, unsigned long long value) {
  for (uint32_t distance = warp_size / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(all_lanes, value, distance);
  }
  if (lane_index() == 0 && value != 0) {
    atomicAdd(reinterpret_cast<unsigned long long*>(&total), value);
  }
}

}  // namespace

__global__ void accumulate(kernel::Batch batch, DeviceView<kernel::SampleResult> results,
                           DeviceSpan<kernel::FilmPixel> film, DeviceSpan<BatchCounters> counters) {
  const uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
  kernel::Tally tally;
  if (index < batch.pixel_count) tally = batch.accumulate(batch.first_pixel + index, results, film);
  add_across_warp(counters[0].tally.rays, tally.rays);
  add_across_warp(counters[0].tally.nonfinite_samples, tally.nonfinite_samples);
}

void launch_accumulate(const kernel::Batch& batch, DeviceView<kernel::SampleResult> results,
                       DeviceSpan<kernel::FilmPixel> film, DeviceSpan<BatchCounters> counters) {
  launch("starting accumulate", accumulate, Grid::covering(batch.pixel_count, 128), batch, results,
         film, counters);
}

}  // namespace lambent::cuda
