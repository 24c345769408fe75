// The small kernels that trace rays or read surfaces beside the megakernel.
#include "lambent/device/cuda/kernels.hpp"
#include "lambent/device/cuda/launch.cuh"
#include "lambent/kernel/integrator/guides.hpp"
#include "lambent/kernel/integrator/shadow_catcher.hpp"

namespace lambent::cuda {
namespace {

__global__ void catch_shadows(const __grid_constant__ Job job, Items items,
                              DeviceSpan<kernel::SampleResult> results) {
  const uint32_t item = thread_index();
  if (item >= items.count()) return;
  results[item] = kernel::ShadowCatcher<CurandStreams>(job).apply(
      results[item], items.pixel_of(item), items.sample_of(item));
}

__global__ void accumulate_aovs(const __grid_constant__ Job job, Items items,
                                DeviceView<kernel::SampleResult> results,
                                DeviceView<kernel::CameraHit> hits,
                                const __grid_constant__ Film film) {
  if (thread_index() >= items.batch.pixel_count) return;
  kernel::accumulate_aovs(job, items, items.batch.first_pixel + thread_index(), results, hits,
                          film);
}

__global__ void trace_centre_rays(const __grid_constant__ Job job, PixelRun pixels,
                                  const __grid_constant__ Film film) {
  if (thread_index() >= pixels.count) return;
  kernel::trace_centre_ray(job, pixels.first + thread_index(), film);
}

__global__ void trace_guides(const __grid_constant__ Job job, PixelRun pixels,
                             const __grid_constant__ Film film, DeviceSpan<uint8_t> bytes) {
  const uint32_t index = thread_index();
  if (index >= pixels.count) return;
  const auto to = bytes.part(index * sizeof(kernel::DenoiserPixel), sizeof(kernel::DenoiserPixel));
  *reinterpret_cast<kernel::DenoiserPixel*>(to.data) =
      kernel::GuideTracer<CurandStreams>(job).trace_pixel(pixels.first + index, film);
}

}  // namespace

void launch_catch_shadows(const Job& job, const Items& items,
                          DeviceSpan<kernel::SampleResult> results) {
  launch("starting catch_shadows", catch_shadows, Grid::covering(items.count(), 128), job, items,
         results);
}

void launch_accumulate_aovs(const Job& job, const Items& items,
                            DeviceView<kernel::SampleResult> results,
                            DeviceView<kernel::CameraHit> hits, const Film& film) {
  launch("starting accumulate_aovs", accumulate_aovs, Grid::covering(items.batch.pixel_count, 128),
         job, items, results, hits, film);
}

void launch_trace_centre_rays(const Job& job, PixelRun pixels, const Film& film) {
  launch("starting trace_centre_rays", trace_centre_rays, Grid::covering(pixels.count, 64), job,
         pixels, film);
}

void launch_trace_guides(const Job& job, PixelRun pixels, const Film& film,
                         DeviceSpan<uint8_t> bytes) {
  launch("starting trace_guides", trace_guides, Grid::covering(pixels.count, 64), job, pixels, film,
         bytes);
}

}  // namespace lambent::cuda
