#include "lambent/device/cuda/check.hpp"

#include <fmt/core.h>

#include "lambent/base/error.hpp"

namespace lambent::cuda {

void check(cudaError_t status, std::string_view operation, const char* file, int line) {
  if (status == cudaSuccess) return;
  check_release(status);
  int device = 0;
  const std::string where =
      cudaGetDevice(&device) == cudaSuccess ? fmt::format(" on cuda:{}", device) : "";
  const std::string_view path = file;
  throw SystemError(fmt::format("{} failed{}: {} (CUDA error {} at {}:{})", operation, where,
                                cudaGetErrorString(status), static_cast<int>(status),
                                path.substr(path.rfind('/') + 1), line));
}

void check_release(cudaError_t status) noexcept {
  if (status != cudaSuccess) static_cast<void>(cudaGetLastError());
}

}  // namespace lambent::cuda
