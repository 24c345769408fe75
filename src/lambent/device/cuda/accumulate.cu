#include "lambent/device/cuda/kernels.hpp"
#include "lambent/device/cuda/launch.cuh"
#include "lambent/kernel/integrator/active_pixels.hpp"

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

__device__ void add_across_warp(kernel::Tally& total, const kernel::Tally& tally) {
  add_across_warp(total.rays, tally.rays);
  add_across_warp(total.nonfinite_samples, tally.nonfinite_samples);
  add_across_warp(total.skipped_samples, tally.skipped_samples);
}

}  // namespace

__global__ void accumulate(Items items, DeviceView<kernel::SampleResult> results,
                           const __grid_constant__ Film film, DeviceSpan<BatchCounters> counters) {
  kernel::Tally tally;
  if (thread_index() < items.batch.pixel_count) {
    tally = items.accumulate(items.batch.first_pixel + thread_index(), results, film);
  }
  add_across_warp(counters[0].tally, tally);
}

// The order of the list depends on which warp comes first, and cannot show in the picture.
__global__ void list_active(const __grid_constant__ Job job, kernel::Batch batch,
                            const __grid_constant__ Film film, DeviceSpan<uint32_t> pixels,
                            DeviceSpan<uint32_t> slots, DeviceSpan<BatchCounters> counters) {
  const uint32_t pixel = batch.first_pixel + thread_index();
  kernel::Tally tally;
  const bool is_listed = thread_index() < batch.pixel_count &&
                         kernel::settle_unless_active(job, batch, pixel, film, tally);
  add_across_warp(counters[0].tally, tally);
  const uint32_t listed = lanes_where(is_listed);
  const uint32_t mine =
      lane_index() == 0 && listed != 0 ? atomicAdd(&counters[0].active_pixels, __popc(listed)) : 0;
  const uint32_t slot = __shfl_sync(all_lanes, mine, 0) + rank_among(listed);
  if (!is_listed) return;
  pixels[slot] = pixel;
  slots[pixel] = slot;
}

void launch_accumulate(const Items& items, DeviceView<kernel::SampleResult> results,
                       const Film& film, DeviceSpan<BatchCounters> counters) {
  launch("starting accumulate", accumulate, Grid::covering(items.batch.pixel_count, 128), items,
         results, film, counters);
}

void launch_list_active(const Job& job, const kernel::Batch& batch, const Film& film,
                        DeviceSpan<uint32_t> pixels, DeviceSpan<uint32_t> slots,
                        DeviceSpan<BatchCounters> counters) {
  launch("starting list_active", list_active, Grid::covering(batch.pixel_count, 256), job, batch,
         film, pixels, slots, counters);
}

}  // namespace lambent::cuda
