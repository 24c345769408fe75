#pragma once

#include "lambent/device/cuda/buffer.hpp"
#include "lambent/device/trainer.hpp"

namespace lambent::cuda {

/// Trains on the current GPU. Neither call waits for it.
struct TrainingBackend {
  template <class T>
  using Buffer = cuda::Buffer<T>;

  static void trace_photons(const kernel::TrainingData& data, uint32_t first, uint32_t end);
  static void learn(const kernel::TrainingData& data, uint32_t first_cell, uint32_t end_cell);
};

using GpuTrainer = Trainer<TrainingBackend>;

}  // namespace lambent::cuda
