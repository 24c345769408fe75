#pragma once

#include <vector>

#include "lambent/base/checked.hpp"
#include "lambent/kernel/span.hpp"

namespace lambent::bake {

template <class T>
using Array = std::vector<T>;

/// The index that the array's next element will have.
template <class T>
uint32_t next_index(const Array<T>& array) {
  return checked_cast<int32_t>(array.size(), "the scene");
}

/// How the kernel sees an array when it runs on the host.
inline constexpr auto host_view = []<class T>(const Array<T>& array) {
  return kernel::View<T>{array.data(), next_index(array)};
};

}  // namespace lambent::bake
