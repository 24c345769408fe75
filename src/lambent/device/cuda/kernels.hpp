// The kernels, as the host starts them. None waits for the GPU.
#pragma once

#include "lambent/device/cuda/job.hpp"

namespace lambent::cuda {

/// Zero at the start of each batch.
struct BatchCounters {
  kernel::Tally tally;
  uint32_t next_item;
};

/// Builds a cuRAND state for each pixel.
void launch_render_init(DeviceSpan<RandomState> states, uint64_t seed, uint64_t first_subsequence);

/// Loads a variant of the megakernel, and returns how many of its blocks a multiprocessor holds.
uint32_t prepare_megakernel(size_t variant);

/// Traces each item of the batch into its place in `results`.
void launch_megakernel(size_t variant, uint32_t blocks, const Job& job, const kernel::Batch& batch,
                       DeviceSpan<kernel::SampleResult> results,
                       DeviceSpan<BatchCounters> counters);

/// Adds the results to the film.
void launch_accumulate(const kernel::Batch& batch, DeviceView<kernel::SampleResult> results,
                       DeviceSpan<kernel::FilmPixel> film, DeviceSpan<BatchCounters> counters);

/// Writes each pixel's mean and coverage.
void launch_develop(DeviceView<kernel::FilmPixel> film, DeviceSpan<Vec4> picture);

}  // namespace lambent::cuda
