// CUDA takes any pointer as device memory: `cudaMemset(&pointer, ...)` compiles, and kills a later
// kernel. So within lambent::cuda these names are hidden by objects that cannot be called. Only
// buffer.hpp, owned.cpp, texture.cpp and render_init.cu reach the functions, as `::cudaMemset`.
#pragma once

namespace lambent::cuda {

struct UseBufferInstead {
  void operator()(const auto&... arguments) const = delete;
};
/// The caller's current GPU must be put back.
struct UseGpuScopeInstead {
  void operator()(const auto&... arguments) const = delete;
};
/// Seeding is slow, and a state is large.
struct OnlyRenderInitSeeds {
  void operator()(const auto&... arguments) const = delete;
};

// NOLINTBEGIN(readability-identifier-naming)
inline constexpr UseBufferInstead cudaMalloc, cudaMallocAsync, cudaMallocManaged, cudaMallocPitch,
    cudaFree, cudaFreeAsync, cudaMemset, cudaMemsetAsync, cudaMemset2D, cudaMemcpy, cudaMemcpyAsync,
    cudaMemcpyPeer, cudaMemcpy2D, cudaMemcpy2DAsync, cudaMemcpy2DToArray, cudaMemcpy2DToArrayAsync;
inline constexpr UseGpuScopeInstead cudaSetDevice;
// NOLINTEND(readability-identifier-naming)
inline constexpr OnlyRenderInitSeeds curand_init;

}  // namespace lambent::cuda
