// Every CUDA call goes through one of these.
#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

namespace lambent::cuda {

/// Throws SystemError, naming the operation, the device and the source line, unless it succeeded.
void check(cudaError_t status, std::string_view operation, const char* file = __builtin_FILE(),
           int line = __builtin_LINE());

/// For releasing a resource, where nothing may be thrown. A release fails only after an earlier
/// error that has been reported, so this just keeps it from being blamed on the next call.
void check_release(cudaError_t status) noexcept;

}  // namespace lambent::cuda
