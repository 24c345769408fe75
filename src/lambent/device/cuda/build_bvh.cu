// Runs the builder of bake/bvh/ploc.hpp on a GPU. It is compiled without fast math, so that it
// rounds boxes as the host would.
#include <deque>

#include "lambent/bake/bvh/ploc.hpp"
#include "lambent/device/cuda/buffer.hpp"
#include "lambent/device/cuda/cub_calls.hpp"
#include "lambent/device/cuda/cuda.hpp"
#include "lambent/device/cuda/launch.cuh"

namespace lambent::cuda {
namespace {

template <auto Step, class Steps>
__global__ void run_step(Steps steps, uint32_t count) {
  if (thread_index() < count) (steps.*Step)(thread_index());
}

/// Its arrays are parts of a few large buffers, because allocating takes longer than most steps.
class CudaMachine {
 public:
  void expect(uint64_t bytes) {
    slabs_.emplace_back(units_for(bytes + (1 << 20)));
    used_units_ = 0;
  }

  template <class T>
  kernel::Span<T> array(uint32_t count) {
    const uint64_t units = units_for(uint64_t{count} * sizeof(T));
    if (slabs_.empty() || used_units_ + units > slabs_.back().size()) expect(units * sizeof(Unit));
    Unit* const first = slabs_.back().span().data + std::exchange(used_units_, used_units_ + units);
    return {reinterpret_cast<T*>(first), count};
  }

  template <class T>
  kernel::ConstSpan<T> upload(kernel::ConstSpan<T> values) {
    const uint64_t bytes = uint64_t{values.size} * sizeof(T);
    const kernel::Span<T> room = array<T>(values.size);
    slabs_.back().upload_bytes(std::as_bytes(std::span(values.data, values.size)),
                               (used_units_ - units_for(bytes)) * sizeof(Unit));
    return {room.data, room.size};
  }

  template <class T>
  static void download(kernel::Span<T> from, std::span<T> to) {
    Buffer<T>::download_from(from.data, std::as_writable_bytes(to));
  }

  template <auto Step, class Steps>
  static void for_each(uint32_t count, const Steps& steps) {
    if (count == 0) return;
    launch("starting a step of the BVH builder", run_step<Step, Steps>, Grid::covering(count, 128),
           steps, count);
  }

  uint64_t make_running_sums(kernel::Span<uint64_t> counts) {
    const size_t needed = exclusive_sum(nullptr, 0, counts);
    if (needed > scan_scratch_.size) scan_scratch_ = array<uint8_t>(needed);
    exclusive_sum(scan_scratch_.data, needed, counts);
    uint64_t last = 0;
    download(counts.part(counts.size - 1, 1), {&last, 1});
    return last;
  }

  void sort(kernel::Span<uint64_t>& keys, kernel::Span<uint32_t>& values) {
    const auto from_keys = std::exchange(keys, array<uint64_t>(keys.size));
    const auto from_values = std::exchange(values, array<uint32_t>(values.size));
    const size_t needed = sort_by_key(nullptr, 0, from_keys, from_values, keys, values);
    sort_by_key(array<Unit>(units_for(needed)).data, needed, from_keys, from_values, keys, values);
  }

 private:
  /// As well aligned as anything that cudaMalloc gives.
  using Unit = std::array<uint8_t, 256>;

  static uint64_t units_for(uint64_t bytes) { return (bytes + sizeof(Unit) - 1) / sizeof(Unit); }

  std::deque<Buffer<Unit>> slabs_;
  uint64_t used_units_ = 0;  ///< Of the last.
  kernel::Span<uint8_t> scan_scratch_;
};

}  // namespace

std::optional<bake::IndexedBvh8> build_bvh(int gpu, const bake::PrimitiveList& primitives) {
  const GpuScope scope(gpu);
  CudaMachine machine;
  return bake::PlocBuilder(machine).build(primitives);
}

}  // namespace lambent::cuda
