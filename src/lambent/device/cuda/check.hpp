// Every CUDA call goes through one of these.
#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

#include "lambent/device/cuda/raw_calls.hpp"
#include "lambent/kernel/bounds_check.hpp"

namespace lambent::cuda {

/// Throws SystemError, naming the operation, the device, the source line and a remedy, unless it
/// succeeded.
void check(cudaError_t status, std::string_view operation, const char* file = __builtin_FILE(),
           int line = __builtin_LINE());

/// For releasing a resource, where nothing may be thrown. A release fails only after an earlier
/// error that has been reported, so this just keeps it from being blamed on the next call.
void check_release(cudaError_t status) noexcept;

/// Where a checked build's kernels leave a fault; it has no name until one does. It is in the
/// host's memory, because nothing can be read from a device after a trap.
kernel::BoundsFault& bounds_fault_record();

}  // namespace lambent::cuda
