// The kernels, as the host starts them. None waits for the GPU.
#pragma once

#include "lambent/device/cuda/curand_streams.hpp"
#include "lambent/device/cuda/device_span.hpp"
#include "lambent/device/cuda/pool_layout.hpp"
#include "lambent/device/frame.hpp"
#include "lambent/kernel/film/develop.hpp"

namespace lambent::cuda {

// The kernel's own arguments, in types that can be made from device memory only.

/// A scene that is known to be in device memory.
class DeviceSceneView : public kernel::SceneView {
  friend class DeviceScene;
  explicit DeviceSceneView(const kernel::SceneView& view) : kernel::SceneView(view) {}
};

struct Job : kernel::Job<CurandStreams> {
  Job(const DeviceSceneView& scene, const FrameRequest& request,
      DeviceView<kernel::ViewSetup> setups, DeviceView<RandomState> states,
      DeviceView<kernel::SobolTable> sobol)
      : kernel::Job<CurandStreams>{
            scene,
            request.setup,
            kernel::named(setups, "views"),
            {request.sampler, {kernel::named(states, "random states")}, sobol}} {}
};

struct Items : kernel::Items {
  explicit Items(const kernel::Batch& whole) : kernel::Items{whole} {}
  Items(const kernel::Batch& of_slots, DeviceView<uint32_t> by_slot, DeviceView<uint32_t> by_pixel)
      : kernel::Items{of_slots, kernel::named(by_slot, "active pixels"),
                      kernel::named(by_pixel, "slots")} {}
};

struct Film : kernel::Film {
  Film(const FrameRequest& request, DeviceSpan<kernel::FilmPixel> memory)
      : kernel::Film{request.film, request.pixel_count, kernel::named(memory, "the film")} {}
};

/// Zero at the start of each batch.
struct BatchCounters {
  kernel::Tally tally;
  uint32_t next_item;
  uint32_t active_pixels;
};

/// Builds a cuRAND state for each of the frame's pixels.
void launch_render_init(const FrameRequest& frame, DeviceView<kernel::ViewSetup> views,
                        DeviceSpan<RandomState> states);

/// Loads a variant of the megakernel, for multiprocessors with that much shared memory.
PoolLayout prepare_megakernel(size_t variant, uint32_t shared_bytes);

// A batch's steps, in their order.

/// Lists and counts the batch's pixels that need tracing, and settles the others.
void launch_list_active(const Job& job, const kernel::Batch& batch, const Film& film,
                        DeviceSpan<uint32_t> pixels, DeviceSpan<uint32_t> slots,
                        DeviceSpan<BatchCounters> counters);
/// Traces each item into its place in `results`, and in `hits` unless that is empty.
void launch_megakernel(size_t variant, uint32_t multiprocessors, const PoolLayout& layout,
                       const Job& job, const Items& items, DeviceSpan<kernel::SampleResult> results,
                       DeviceSpan<kernel::CameraHit> hits, DeviceSpan<BatchCounters> counters);
/// Adds the light that delta lights send by way of glass and mirrors.
void launch_add_delta_caustics(const Job& job, const Items& items,
                               DeviceSpan<kernel::SampleResult> results);
/// Darkens the results that see the ground in shadow.
void launch_catch_shadows(const Job& job, const Items& items,
                          DeviceSpan<kernel::SampleResult> results);
void launch_accumulate(const Items& items, DeviceView<kernel::SampleResult> results,
                       const Film& film, DeviceSpan<BatchCounters> counters);
void launch_accumulate_aovs(const Job& job, const Items& items,
                            DeviceView<kernel::SampleResult> results,
                            DeviceView<kernel::CameraHit> hits, const Film& film);
void launch_trace_centre_rays(const Job& job, PixelRun pixels, const Film& film);

// Each writes an output's pixels to the start of `bytes`.
void launch_develop(const Film& film, const kernel::Output& output, PixelRun pixels,
                    DeviceView<kernel::ToneTables> tables, DeviceSpan<uint8_t> bytes);
/// `pixels` are DenoiserPixels.
void launch_develop_denoised(DeviceView<Vec4> pixels, const kernel::Output& output, PixelRun run,
                             DeviceView<kernel::ToneTables> tables, DeviceSpan<uint8_t> bytes);
void launch_trace_guides(const Job& job, PixelRun pixels, const Film& film,
                         DeviceSpan<uint8_t> bytes);

}  // namespace lambent::cuda
