#include "lambent/device/cuda/gpu_trainer.hpp"
#include "lambent/device/cuda/launch.cuh"
#include "lambent/kernel/guiding/learning.hpp"

namespace lambent::cuda {
namespace {

constexpr uint32_t threads_for_photons = 128;
/// A thread takes its next photon as soon as one ends, so with several each its lanes stay busy.
constexpr uint32_t photons_per_thread = 8;

__global__ void __launch_bounds__(threads_for_photons, 4)
    trace_some_photons(const __grid_constant__ kernel::Learning learning, uint32_t first,
                       uint32_t end) {
  learning.trace_photons(first + thread_index(), end, gridDim.x * blockDim.x);
}

/// A block has one cell, and a thread one row of it.
__global__ void learn_cells(const __grid_constant__ kernel::Learning learning, uint32_t first) {
  learning.weigh_row(first + blockIdx.x, threadIdx.x);
  __syncthreads();
  if (threadIdx.x == 0) learning.finish_cell(first + blockIdx.x);
}

}  // namespace

void TrainingBackend::trace_photons(const kernel::TrainingData& data, uint32_t first,
                                    uint32_t end) {
  // A small step is spread over the whole GPU.
  const uint32_t threads = max(min(end - first, 1U << 16), (end - first) / photons_per_thread);
  launch("starting to trace photons", trace_some_photons,
         Grid::covering(threads, threads_for_photons), {data}, first, end);
}

void TrainingBackend::learn(const kernel::TrainingData& data, uint32_t first_cell,
                            uint32_t end_cell) {
  launch("starting to learn the guiding field", learn_cells,
         {end_cell - first_cell, kernel::Learning::side}, {data}, first_cell);
}

}  // namespace lambent::cuda
