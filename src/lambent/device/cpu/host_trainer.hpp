#pragma once

#include <algorithm>

#include "lambent/device/trainer.hpp"

namespace lambent::cpu {

/// Trains in host memory, with the threads of the present arena.
struct TrainingBackend {
  /// As much of a GPU's Buffer as a Trainer uses.
  template <class T>
  class Buffer {
   public:
    Buffer() = default;
    explicit Buffer(size_t size) : values_(size) {}
    explicit Buffer(std::span<const T> values) : values_(values.begin(), values.end()) {}

    uint32_t size() const { return bake::next_index(values_); }
    uint64_t bytes() const { return std::span(values_).size_bytes(); }
    kernel::Span<T> span() { return {values_.data(), size()}; }
    kernel::ConstSpan<T> view() const { return bake::host_view(values_); }
    void zero() { std::ranges::fill(values_, T{}); }
    void download(std::span<T> to) const { std::ranges::copy(values_, to.begin()); }

   private:
    std::vector<T> values_;
  };

  static void trace_photons(const kernel::TrainingData& data, uint32_t first, uint32_t end);
  static void learn(const kernel::TrainingData& data, uint32_t first_cell, uint32_t end_cell);
};

using HostTrainer = Trainer<TrainingBackend>;

}  // namespace lambent::cpu
