#include "lambent/device/cuda/cuda_device.hpp"

#include <fmt/core.h>

#include "lambent/bake/tables/tables.hpp"
#include "lambent/device/cuda/cuda.hpp"
#include "lambent/device/cuda/cuda_snapshot.hpp"

namespace lambent::cuda {
namespace {

/// Enough that the last few long paths of a launch are a small part of it.
constexpr uint32_t items_per_multiprocessor = 1 << 18;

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
  return scene_.bytes() + sobol_.bytes() + counters_.bytes() + states_.bytes() + film_.bytes() +
         results_.bytes();
}

void CudaDevice::begin_frame(const FrameRequest& frame, uint32_t batch_items) {
  gpu_.select();
  frame_ = frame;
  blocks_ = prepare_megakernel(frame.variant) * gpu_.multiprocessors;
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
  const Job job{scene_.view(), frame_.setup, {frame_.sampler, {states_.view()}, sobol_.view()}};
  counters_.zero();
  launch_megakernel(frame_.variant, blocks_, job, batch, results_.span(), counters_.span());
  launch_accumulate(batch, results_.view(), film_.span(), counters_.span());
  check(cudaDeviceSynchronize(), "rendering");
  BatchCounters counters{};
  counters_.download({&counters, 1});
  return counters.tally;
}

void CudaDevice::read_film(std::span<kernel::FilmPixel> film) const {
  gpu_.select();
  film_.download(film);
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
