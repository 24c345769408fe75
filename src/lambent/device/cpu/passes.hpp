// The kernel's small passes on the host. They are compiled apart from the path tracer's loop.
#pragma once

#include "lambent/device/cpu/trace.hpp"

namespace lambent::cpu {

kernel::SampleResult add_delta_caustics(const Job& job, kernel::SampleResult result, uint32_t pixel,
                                        uint32_t sample);
kernel::SampleResult catch_shadow(const Job& job, kernel::SampleResult result, uint32_t pixel,
                                  uint32_t sample);

// These use the threads of the present arena.
void accumulate_aovs(const Job& job, const kernel::Items& items,
                     kernel::ConstSpan<kernel::SampleResult> results,
                     kernel::ConstSpan<kernel::CameraHit> hits, const kernel::Film& film);
void trace_centre_rays(const Job& job, PixelRun pixels, const kernel::Film& film);
void develop(const Job& job, const kernel::Film& film, const kernel::Output& output,
             PixelRun pixels, std::span<std::byte> bytes);

}  // namespace lambent::cpu
