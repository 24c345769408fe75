#include "lambent/device/cuda/cuda_device.hpp"

#include <fmt/core.h>

#include "lambent/bake/tables/tables.hpp"
#include "lambent/device/cuda/cuda.hpp"
#include "lambent/device/cuda/cuda_snapshot.hpp"
#include "lambent/kernel/integrator/active_pixels.hpp"

namespace lambent::cuda {
namespace {

/// Enough that the last few long paths of a launch are a small part of it.
constexpr uint32_t items_per_multiprocessor = 1 << 18;
/// So that `develop` has room for a pixel of any output.
constexpr uint32_t least_results = sizeof(kernel::DenoiserPixel) / sizeof(kernel::SampleResult);
/// The driver takes the threads' stacks when a kernel first runs.
constexpr uint64_t kept_free_per_multiprocessor = 5 << 20;

PixelRun all_pixels_of(const Snapshot& picture) {
  return {0, static_cast<uint32_t>(picture.size().area())};
}

}  // namespace

CudaDevice::Gpu::Gpu(int cuda_index) : index(cuda_index) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index), "reading the GPU's properties");
  name = fmt::format("cuda:{} {}", index, properties.name);
  uuid = std::to_array(properties.uuid.bytes);
  multiprocessors = properties.multiProcessorCount;
  shared_bytes = properties.sharedMemPerMultiprocessor;
}

CudaDevice::CudaDevice(int index) : CudaDevice(index, GpuScope(index)) {}

CudaDevice::CudaDevice(int index, const GpuScope& /*scope*/)
    : gpu_(index),
      sobol_(std::span(&bake::sobol_table(), 1)),
      tone_tables_(std::span(&tone_tables(), 1)) {
  check(cudaStreamSynchronize(cudaStreamPerThread), "uploading the tables");
}

uint32_t CudaDevice::batch_capacity() const {
  return gpu_.multiprocessors * items_per_multiprocessor;
}

uint64_t CudaDevice::bytes_in_use() const {
  return scene_.bytes() + sobol_.bytes() + tone_tables_.bytes() + counters_.bytes() + frame_bytes();
}

DeviceMemory CudaDevice::memory() const {
  const GpuScope scope = gpu_.select();
  size_t free = 0;
  size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for the free memory");
  const uint64_t kept_free = gpu_.multiprocessors * kept_free_per_multiprocessor;
  const uint64_t usable = free + frame_bytes();
  return {bytes_in_use() - frame_bytes(), usable - min(usable, kept_free),
          sizeof(RandomState) + sizeof(kernel::FilmPixel), gpu_.uuid};
}

void CudaDevice::begin_frame(const FrameRequest& frame, uint32_t batch_items) {
  const GpuScope scope = gpu_.select();
  if (layout_.blocks == 0 || frame.variant != frame_.variant) {
    layout_ = prepare_megakernel(frame.variant, gpu_.shared_bytes);
  }
  frame_ = frame;
  const size_t room = frame.pixel_count + frame.spare_pixels;
  const auto for_each_buffer = [&](const auto& fit) {
    fit(states_, room);
    fit(film_, room * frame.film.plane_count());
    fit(active_, frame.film.may_skip_pixels() ? room : 0);
    fit(slots_, frame.film.may_skip_pixels() ? room : 0);
    fit(results_, max(batch_items, least_results));
    fit(hits_, frame.film.averaged.count > 0 ? batch_items : 0);
  };
  // What shrinks goes first, so that the new frame never has to fit beside the old.
  for_each_buffer(
      [](auto& buffer, size_t size) { buffer.resize(size < buffer.size() ? 0 : buffer.size()); });
  for_each_buffer([](auto& buffer, size_t size) { buffer.resize(size); });
  views_.resize(max<size_t>(views_.size(), frame.views.size()));

  views_.upload(frame.views);
  film_.zero();
  run_kernels("running render_init",
              [&] { launch_render_init(frame, views_.view(), states_.span()); });
}

void CudaDevice::reserve(uint32_t batch_items) {
  const GpuScope scope = gpu_.select();
  results_.resize(max(batch_items, least_results));
  hits_.resize(frame_.film.averaged.count > 0 ? batch_items : 0);
}

template <class Start>
void CudaDevice::run_kernels(std::string_view operation, const Start& start) const {
  try {
    start();
    check(cudaStreamSynchronize(cudaStreamPerThread), operation);
  } catch (const SystemError&) {
    if (kernel::is_checked && bounds_fault_record().array.text[0] != 0)
      throw_bounds_fault(bounds_fault_record(), frame_);
    throw;
  }
}

bool CudaDevice::train(const TrainingStep& step) {
  const GpuScope scope = gpu_.select();
  bool is_finished = false;
  run_kernels("training the guiding field",
              [&] { is_finished = scene_.train(step, sobol_.view()); });
  return is_finished;
}

BatchCounters CudaDevice::read_counters() const {
  BatchCounters counters{};
  counters_.download({&counters, 1});
  return counters;
}

Items CudaDevice::active_items(const kernel::Batch& batch) {
  if (!kernel::lists_active_pixels(frame_.setup, frame_.film, batch)) return Items(batch);
  run_kernels("finding the pixels that need samples", [&] {
    launch_list_active(job(), batch, film(), active_.span(), slots_.span(), counters_.span());
  });
  return {{0, read_counters().active_pixels, batch.first_sample, batch.sample_count},
          active_.view(),
          slots_.view()};
}

kernel::Tally CudaDevice::render(const kernel::Batch& batch) {
  const GpuScope scope = gpu_.select();
  counters_.zero();
  const Items items = active_items(batch);
  if (items.count() == 0) return read_counters().tally;
  Job work = job();
  if (!batch.adds_color()) work.frame.end_paths_at_first_surface();
  const bool adds_hits = batch.adds_camera_hits(frame_.film);
  run_kernels("rendering", [&] {
    const auto results = kernel::named(results_.span(), "results");
    const auto hits =
        adds_hits ? kernel::named(hits_.span(), "camera hits") : DeviceSpan<kernel::CameraHit>();
    if (batch.adds_color() || adds_hits) {
      launch_megakernel(frame_.variant, gpu_.multiprocessors, layout_, work, items, results, hits,
                        counters_.span());
    }
    if (work.frame.caustics_period > 0) launch_add_delta_caustics(work, items, results);
    if (work.frame.catches_shadows) launch_catch_shadows(work, items, results);
    if (batch.adds_color()) launch_accumulate(items, results_.view(), film(), counters_.span());
    if (adds_hits) launch_accumulate_aovs(work, items, results_.view(), hits_.view(), film());
    if (batch.adds_centre_rays(frame_.film)) {
      launch_trace_centre_rays(work, {batch.first_pixel, batch.pixel_count}, film());
    }
  });
  return read_counters().tally;
}

void CudaDevice::read_film(uint32_t plane, uint32_t first,
                           std::span<kernel::FilmPixel> pixels) const {
  const GpuScope scope = gpu_.select();
  film_.download(pixels, uint64_t{plane} * frame_.pixel_count + first);
}

void CudaDevice::write_film(uint32_t plane, uint32_t first,
                            std::span<const kernel::FilmPixel> pixels) {
  const GpuScope scope = gpu_.select();
  run_kernels("copying the film",
              [&] { film_.upload(pixels, uint64_t{plane} * frame_.pixel_count + first); });
}

CudaDevice::Developer CudaDevice::film_developer(const kernel::Output& output) {
  return [this, output](PixelRun run, DeviceSpan<uint8_t> bytes) {
    if (output.source == kernel::Output::Source::denoiser) {
      return launch_trace_guides(job(), run, film(), bytes);
    }
    launch_develop(film(), output, run, tone_tables_.view(), bytes);
  };
}

CudaDevice::Developer CudaDevice::denoised_developer(const Snapshot& denoised,
                                                     const kernel::Output& output) const {
  const DeviceView<Vec4> pixels = dynamic_cast<const CudaSnapshot&>(denoised).pixels().view();
  return [this, pixels, output](PixelRun run, DeviceSpan<uint8_t> bytes) {
    launch_develop_denoised(pixels, output, run, tone_tables_.view(), bytes);
  };
}

// No launch traces more samples than a few batches have.
uint32_t CudaDevice::most_pixels_in_a_launch(const kernel::Output& output) const {
  return batch_capacity() / (output.source == kernel::Output::Source::denoiser ? 64 : 1);
}

void CudaDevice::develop_with(const Developer& developer, const kernel::Output& output,
                              PixelRun pixels, std::span<std::byte> bytes) {
  const GpuScope scope = gpu_.select();
  const size_t size = output.encoding.bytes_per_pixel();
  const DeviceSpan<uint8_t> scratch = results_.as_bytes();
  const auto step = min<uint32_t>(scratch.size / size, most_pixels_in_a_launch(output));
  for (uint32_t done = 0; done < pixels.count; done += step) {
    const PixelRun run{pixels.first + done, min(step, pixels.count - done)};
    run_kernels("developing the film", [&] { developer(run, scratch); });
    results_.download_bytes(bytes.subspan(done * size, run.count * size));
  }
}

void CudaDevice::develop_with(const Developer& developer, const kernel::Output& output,
                              PixelRun pixels, Snapshot& target, uint64_t first_byte) {
  const GpuScope scope = gpu_.select();
  Buffer<Vec4>& memory = dynamic_cast<CudaSnapshot&>(target).pixels();
  const uint64_t size = output.encoding.bytes_per_pixel();
  const uint32_t step = most_pixels_in_a_launch(output);
  run_kernels("developing the film", [&] {
    for (uint32_t done = 0; done < pixels.count; done += step) {
      const PixelRun run{pixels.first + done, min(step, pixels.count - done)};
      developer(run, memory.as_bytes(first_byte + done * size, run.count * size));
    }
  });
}

void CudaDevice::develop(const kernel::Output& output, PixelRun pixels,
                         std::span<std::byte> bytes) {
  develop_with(film_developer(output), output, pixels, bytes);
}

void CudaDevice::develop_into(const kernel::Output& output, PixelRun pixels, Snapshot& target,
                              uint64_t first_byte) {
  if (target.address().gpu != gpu_.index) {
    return Device::develop_into(output, pixels, target, first_byte);
  }
  develop_with(film_developer(output), output, pixels, target, first_byte);
}

void CudaDevice::develop_denoised(const Snapshot& denoised, const kernel::Output& output,
                                  std::span<std::byte> bytes) {
  if (!denoised.address().gpu) return Device::develop_denoised(denoised, output, bytes);
  develop_with(denoised_developer(denoised, output), output, all_pixels_of(denoised), bytes);
}

void CudaDevice::develop_denoised_into(const Snapshot& denoised, const kernel::Output& output,
                                       Snapshot& target, uint64_t first_byte) {
  if (!denoised.address().gpu || target.address().gpu != gpu_.index) {
    return Device::develop_denoised_into(denoised, output, target, first_byte);
  }
  develop_with(denoised_developer(denoised, output), output, all_pixels_of(denoised), target,
               first_byte);
}

void* stream_of_each_thread() { return cudaStreamPerThread; }

std::unique_ptr<Device> open_device(int index) { return std::make_unique<CudaDevice>(index); }

std::unique_ptr<Snapshot> make_snapshot(Size size, size_t unit_count, int gpu) {
  const GpuScope scope(gpu);
  return std::make_unique<CudaSnapshot>(size, gpu, Buffer<Vec4>(unit_count));
}

void download(int gpu, const void* from, std::span<std::byte> to) {
  const GpuScope scope(gpu);
  Buffer<std::byte>::download_from(from, to);
}

}  // namespace lambent::cuda
