#include "lambent/device/cuda/check.hpp"

#include <fmt/core.h>

#include "lambent/base/error.hpp"
#include "lambent/device/cuda/advice.hpp"

namespace lambent::cuda {

void check(cudaError_t status, std::string_view operation, const char* file, int line) {
  if (status == cudaSuccess) return;
  int gpu = 0;
  check_release(cudaGetDevice(&gpu));
  Circumstances circumstances = circumstances_of(gpu);
  if (size_t free = 0, total = 0;
      status == cudaErrorMemoryAllocation && cudaMemGetInfo(&free, &total) == cudaSuccess) {
    circumstances.free_bytes = free;
  }
  check_release(status);
  const std::string_view path = file;
  throw SystemError(fmt::format("{} failed on cuda:{}: {} (CUDA error {} at {}:{}); {}", operation,
                                gpu, cudaGetErrorString(status), static_cast<int>(status),
                                path.substr(path.rfind('/') + 1), line,
                                advice_for(status, circumstances)));
}

void check_release(cudaError_t status) noexcept {
  if (status != cudaSuccess) static_cast<void>(cudaGetLastError());
}

kernel::BoundsFault& bounds_fault_record() {
  static kernel::BoundsFault* const record = [] {
    void* memory = nullptr;
    check(cudaHostAlloc(&memory, sizeof(kernel::BoundsFault),
                        cudaHostAllocMapped | cudaHostAllocPortable),
          "allocating the record of faults");
    return new (memory) kernel::BoundsFault{};
  }();
  return *record;
}

}  // namespace lambent::cuda
