#pragma once

#include "lambent/base/portable.hpp"

namespace lambent::kernel {

/// Stands for "none" wherever an index is optional.
inline constexpr uint32_t no_index = 0xffffffff;

/// An array in the memory of the device that runs the kernel.
template <class T>
struct Span {
  T* data = nullptr;
  uint32_t size = 0;

  LAMBENT_PORTABLE T& operator[](uint32_t index) const {
#ifdef __CUDA_ARCH__
    __builtin_assume(__isGlobal(data));
#endif
    return data[index];
  }
  LAMBENT_PORTABLE bool empty() const { return size == 0; }
  LAMBENT_PORTABLE Span part(uint32_t first, uint32_t count) const { return {data + first, count}; }
};

template <class T>
using View = Span<const T>;

}  // namespace lambent::kernel
