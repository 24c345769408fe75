#pragma once

#include <vector>

#include "lambent/base/checked.hpp"
#include "lambent/kernel/span.hpp"

namespace lambent::bake {

template <class T>
using Array = std::vector<T>;

/// The index that the array's next element will have.
template <class T, class Allocator>
uint32_t next_index(const std::vector<T, Allocator>& array) {
  return checked_cast<int32_t>(array.size(), "the scene");
}

/// How the kernel sees an array when it runs on the host.
inline constexpr auto host_view =
    []<class T, class Allocator>(const std::vector<T, Allocator>& array) {
      return kernel::View<T>{array.data(), next_index(array)};
    };

}  // namespace lambent::bake
