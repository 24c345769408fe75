// Arrays that grow with the number of triangles, and that many threads fill.
#pragma once

#include <type_traits>
#include <vector>

#include "lambent/base/portable.hpp"

namespace lambent::bake {

/// Large blocks get huge pages where the system has them: faults are most of what filling costs.
void advise_huge_pages(void* memory, size_t bytes);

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

template <class T>
using BulkArray = std::vector<T, BulkAllocator<T>>;

}  // namespace lambent::bake
