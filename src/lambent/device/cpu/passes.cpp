#include "lambent/device/cpu/passes.hpp"

#include <tbb/parallel_for.h>

#include "lambent/kernel/caustics/delta_caustics.hpp"
#include "lambent/kernel/integrator/guides.hpp"
#include "lambent/kernel/integrator/shadow_catcher.hpp"

namespace lambent::cpu {

kernel::SampleResult add_delta_caustics(const Job& job, kernel::SampleResult result, uint32_t pixel,
                                        uint32_t sample) {
  const kernel::DeltaCaustics caustics(job);
  return caustics.takes(pixel, sample) ? caustics.apply(result, pixel, sample) : result;
}

kernel::SampleResult catch_shadow(const Job& job, kernel::SampleResult result, uint32_t pixel,
                                  uint32_t sample) {
  return kernel::ShadowCatcher(job).apply(result, pixel, sample);
}

void accumulate_aovs(const Job& job, const kernel::Items& items,
                     kernel::ConstSpan<kernel::SampleResult> results,
                     kernel::ConstSpan<kernel::CameraHit> hits, const kernel::Film& film) {
  const uint32_t first = items.batch.first_pixel;
  tbb::parallel_for(first, first + items.batch.pixel_count, [&](uint32_t slot) {
    kernel::accumulate_aovs(job, items, slot, results, hits, film);
  });
}

void trace_centre_rays(const Job& job, PixelRun pixels, const kernel::Film& film) {
  tbb::parallel_for(pixels.first, pixels.end(),
                    [&](uint32_t pixel) { kernel::trace_centre_ray(job, pixel, film); });
}

void develop(const Job& job, const kernel::Film& film, const kernel::Output& output,
             PixelRun pixels, std::span<std::byte> bytes) {
  const kernel::ToneTables& tables = tone_tables();
  tbb::parallel_for(uint32_t{0}, pixels.count, [&](uint32_t i) {
    std::byte* to = &bytes[size_t{i} * output.encoding.bytes_per_pixel()];
    if (output.source == kernel::Output::Source::denoiser) {
      *reinterpret_cast<kernel::DenoiserPixel*>(to) =
          kernel::GuideTracer(job).trace_pixel(pixels.first + i, film);
    } else {
      output.encoding.encode(output.value_at(film, pixels.first + i), tables,
                             reinterpret_cast<uint8_t*>(to));
    }
  });
}

}  // namespace lambent::cpu
