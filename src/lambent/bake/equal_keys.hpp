// Finding equal things among millions, on all threads.
#pragma once

#include <atomic>
#include <bit>

#include "lambent/bake/bulk_loops.hpp"
#include "lambent/kernel/span.hpp"

namespace lambent::bake {

/// A bijection in which every bit affects every other: the finalizer of SplitMix64.
inline uint64_t scramble(uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31);
}

/// The same for points that are equal, as 0 and -0 are.
inline uint64_t hash_of(Vec3 point) {
  const auto bits = [](float x) -> uint64_t { return std::bit_cast<uint32_t>(x + 0.0f); };
  return scramble(scramble((bits(point.x) << 32 | bits(point.y)) + 1) + bits(point.z));
}

/// For each index below `count`, the lowest that `is_equal` to it. That may be its own.
template <class Hash, class IsEqual>
BulkArray<uint32_t> first_of_equals(size_t count, const Hash& hash, const IsEqual& is_equal) {
  BulkArray<uint32_t> hashes;
  append_each(hashes, count, [&](size_t index) {
    return static_cast<uint32_t>(hash(static_cast<uint32_t>(index)));
  });
  // Open addressing. A slot keeps to the first key that took it, and holds that key's lowest index.
  BulkArray<uint32_t> table;
  append_each(table, std::bit_ceil(2 * count), [](size_t) { return kernel::no_index; });
  const size_t mask = table.size() - 1;
  const auto slot_of = [&](size_t wide_index) {
    const auto index = static_cast<uint32_t>(wide_index);
    // Nearly every slot misses the cache, and atomic operations do not overlap their waits.
    __builtin_prefetch(&table[hashes[min(wide_index + 16, count - 1)] & mask], 1);
    for (size_t slot = hashes[index] & mask;; slot = (slot + 1) & mask) {
      const std::atomic_ref<uint32_t> entry(table[slot]);
      uint32_t held = kernel::no_index;
      if (entry.compare_exchange_strong(held, index, std::memory_order_relaxed)) return slot;
      if (hashes[held] != hashes[index] || !is_equal(held, index)) continue;
      while (index < held && !entry.compare_exchange_weak(held, index, std::memory_order_relaxed)) {
      }
      return slot;
    }
  };
  BulkArray<uint32_t> firsts;
  append_each(firsts, count, [&](size_t index) { return static_cast<uint32_t>(slot_of(index)); });
  for_each_index(count, [&](size_t index) { firsts[index] = table[firsts[index]]; });
  return firsts;
}

}  // namespace lambent::bake
