// Runs the GPU's BVH builder on the host. See bake/bvh/ploc.hpp.
#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <numeric>

#include "lambent/bake/bvh/ploc.hpp"

namespace lambent::test {

class HostMachine {
 public:
  static void expect(uint64_t /*bytes*/) {}
  template <class T>
  kernel::Span<T> array(uint32_t count) {
    auto memory = std::make_shared<bake::BulkArray<T>>(count);
    // A GPU's memory is not cleared either.
    if (count > 0) std::memset(static_cast<void*>(memory->data()), 0xab, count * sizeof(T));
    arrays_.push_back(memory);
    return {memory->data(), count};
  }
  template <class T>
  kernel::ConstSpan<T> upload(kernel::ConstSpan<T> values) {
    return values;
  }
  template <class T>
  void download(kernel::Span<T> from, std::span<T> to) {
    std::copy_n(from.data, from.size, to.begin());
  }
  /// Backwards, so that a step cannot count on those before it.
  template <auto Step, class Steps>
  void for_each(uint32_t count, Steps steps) {
    ++step_count;
    while (count-- > 0) (steps.*Step)(count);
  }
  static uint64_t make_running_sums(kernel::Span<uint64_t> counts) {
    std::exclusive_scan(counts.data, counts.data + counts.size, counts.data, uint64_t{0});
    return counts[counts.size - 1];
  }
  static void sort(kernel::Span<uint64_t> keys, kernel::Span<uint32_t> values) {
    std::vector<std::pair<uint64_t, uint32_t>> pairs(keys.size);
    for (uint32_t i = 0; i < keys.size; ++i) pairs[i] = {keys[i], values[i]};
    std::ranges::stable_sort(pairs, {}, &decltype(pairs)::value_type::first);
    for (uint32_t i = 0; i < keys.size; ++i) std::tie(keys[i], values[i]) = pairs[i];
  }

  uint32_t step_count = 0;

 private:
  std::vector<std::shared_ptr<void>> arrays_;
};

inline std::optional<bake::IndexedBvh8> build_ploc_on_host(const bake::PrimitiveList& primitives) {
  HostMachine machine;
  return bake::PlocBuilder(machine).build(primitives);
}

}  // namespace lambent::test
