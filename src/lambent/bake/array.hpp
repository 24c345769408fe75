// The arrays that baking fills, and that devices copy or view.
#pragma once

#include <span>
#include <type_traits>
#include <vector>

#include "lambent/base/checked.hpp"
#include "lambent/base/portable.hpp"
#include "lambent/kernel/span.hpp"

namespace lambent::bake {

template <class T>
using Array = std::vector<T>;

/// The index that the array's next element will have.
template <class T, class Allocator>
uint32_t next_index(const std::vector<T, Allocator>& array) {
  return checked_cast<int32_t>(array.size(), "the scene");
}

/// Makes a kernel view of a host array, for the `map` methods of the kernel's array sets.
inline constexpr auto host_view =
    []<class T, class Allocator>(const std::vector<T, Allocator>& array) {
      return kernel::ConstSpan<T>{array.data(), next_index(array)};
    };

/// Asks for huge pages for a large block, because page faults dominate the time to fill it.
void advise_huge_pages(void* memory, size_t bytes);

/// Has all threads take the page faults of fresh memory, which a copy from a GPU would take in
/// turn.
void touch_pages(std::span<std::byte> fresh);

/// Leaves new elements undefined, so that the first to touch a page is the thread that fills it.
template <class T>
struct BulkAllocator : std::allocator<T> {
  static_assert(std::is_trivially_copyable_v<T>);

  T* allocate(size_t count) {
    T* memory = std::allocator<T>::allocate(count);
    advise_huge_pages(memory, count * sizeof(T));
    return memory;
  }
  void construct(T* /*element*/) {}
};

/// For arrays that grow with the number of triangles, and that many threads fill.
template <class T>
using BulkArray = std::vector<T, BulkAllocator<T>>;

}  // namespace lambent::bake
