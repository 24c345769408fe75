#pragma once

#include "lambent/device/cuda/launch.cuh"

namespace lambent::cuda {

/// Has all warps of a block trace at the same time, and then shade at the same time. The two
/// together are more code than a multiprocessor's instruction cache holds, and the next cache is
/// shared by so many multiprocessors that it would set the pace.
///
/// No warp waits for another: each looks at the phase whenever it needs new work. It lives in
/// shared memory, and all lanes of a warp call every method together.
struct Phases {
  uint32_t shading;

  __device__ bool is_shading() const {
    // A vote tells the compiler that all lanes go the same way.
    return lanes_where(*static_cast<const volatile uint32_t*>(&shading) != 0) != 0;
  }
  __device__ void set_shading(bool value) { *static_cast<volatile uint32_t*>(&shading) = value; }
};

}  // namespace lambent::cuda
