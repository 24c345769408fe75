#include "lambent/device/cuda/cuda_device.hpp"

#include <fmt/core.h>

#include "lambent/bake/tables/tables.hpp"
#include "lambent/device/cuda/cuda.hpp"
#include "lambent/device/cuda/cuda_snapshot.hpp"

namespace lambent::cuda {
namespace {

/// Enough that the last few long paths of a launch are a small part of it.
constexpr uint32_t items_per_multiprocessor = 1 << 18;
/// The driver takes the threads' stacks when a kernel first runs.
constexpr uint64_t kept_free_per_multiprocessor = 4 << 20;

}  // namespace

CudaDevice::Gpu::Gpu(int cuda_index) : index(cuda_index) {
  select();
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index), "reading the GPU's properties");
  name = fmt::format("cuda:{} {}", index, properties.name);
  multiprocessors = properties.multiProcessorCount;
}

void CudaDevice::Gpu::select() const { check(cudaSetDevice(index), "selecting the GPU"); }

CudaDevice::CudaDevice(int index) : gpu_(index), sobol_(std::span(&bake::sobol_table(), 1)) {}

uint32_t CudaDevice::batch_capacity() const {
  return gpu_.multiprocessors * items_per_multiprocessor;
}

uint64_t CudaDevice::bytes_in_use() const {
  return scene_.bytes() + sobol_.bytes() + counters_.bytes() + frame_bytes();
}

DeviceMemory CudaDevice::memory() const {
  gpu_.select();
  size_t free = 0;
  size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for the free memory");
  const uint64_t kept_free = gpu_.multiprocessors * kept_free_per_multiprocessor;
  const uint64_t usable = free + frame_bytes();
  return {bytes_in_use() - frame_bytes(), usable - min(usable, kept_free),
          sizeof(RandomState) + sizeof(kernel::FilmPixel)};
}

void CudaDevice::begin_frame(const FrameRequest& frame, uint32_t batch_items) {
  gpu_.select();
  frame_ = frame;
  blocks_ = prepare_megakernel(frame.variant) * gpu_.multiprocessors;
  // What shrinks goes first, so that the new frame never has to fit beside the old.
  if (batch_items < results_.size()) results_ = {};
  if (frame.pixel_count != film_.size()) film_ = {};
  states_.resize(frame.pixel_count);
  film_.resize(frame.pixel_count);
  results_.resize(batch_items);
  film_.zero();
  launch_render_init(states_.span(), frame.seed, frame.first_subsequence());
  check(cudaDeviceSynchronize(), "running render_init");
}

void CudaDevice::reserve(uint32_t batch_items) {
  gpu_.select();
  results_.resize(batch_items);
}

kernel::Tally CudaDevice::render(const kernel::Batch& batch) {
  gpu_.select();
  const Job job(scene_.view(), frame_, states_.view(), sobol_.view());
  counters_.zero();
  try {
    launch_megakernel(frame_.variant, blocks_, job, batch,
                      kernel::named(results_.span(), "results"), counters_.span());
    launch_accumulate(batch, kernel::named(results_.view(), "results"),
                      kernel::named(film_.span(), "the film"), counters_.span());
    check(cudaDeviceSynchronize(), "rendering");
  } catch (const SystemError&) {
    if (kernel::is_checked && bounds_fault_record().array.text[0] != 0)
      throw_bounds_fault(bounds_fault_record(), frame_);
    throw;
  }
  BatchCounters counters{};
  counters_.download({&counters, 1});
  return counters.tally;
}

void CudaDevice::read_film(uint32_t first, std::span<kernel::FilmPixel> pixels) const {
  gpu_.select();
  film_.download(pixels, first);
}

void CudaDevice::write_film(uint32_t first, std::span<const kernel::FilmPixel> pixels) {
  gpu_.select();
  film_.upload(pixels, first);
}

std::unique_ptr<Snapshot> CudaDevice::snapshot() const {
  gpu_.select();
  Buffer<Vec4> pixels(film_.size());
  launch_develop(film_.view(), pixels.span());
  check(cudaDeviceSynchronize(), "developing the film");
  return std::make_unique<CudaSnapshot>(frame_.size(), gpu_.index, std::move(pixels));
}

std::unique_ptr<Device> open_device(int index) { return std::make_unique<CudaDevice>(index); }

}  // namespace lambent::cuda
