#include <fmt/format.h>

#include <algorithm>

#include "lambent/device/cuda/check.hpp"
#include "lambent/device/cuda/cuda.hpp"

namespace lambent::cuda {
namespace {

std::string version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

std::string why_no_gpu(cudaError_t status) {
  // CUDA reports a missing driver as one that is too old.
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
    return "no NVIDIA driver is installed";
  }
  if (status == cudaErrorInsufficientDriver) {
    return fmt::format("the NVIDIA driver supports CUDA {} and this program needs {}: update it",
                       version_text(driver), version_text(CUDART_VERSION));
  }
  if (status == cudaSuccess || status == cudaErrorNoDevice) return "the NVIDIA driver sees no GPU";
  return fmt::format("CUDA cannot start: {}", cudaGetErrorString(status));
}

GpuInfo describe(int index) {
  cudaDeviceProp properties{};
  const cudaError_t status = cudaGetDeviceProperties(&properties, index);
  if (status != cudaSuccess) return {.name = "unknown", .problem = cudaGetErrorString(status)};
  return {properties.name, properties.major * 10 + properties.minor, properties.multiProcessorCount,
          properties.totalGlobalMem};
}

/// Machine code runs on later cards of its own generation, and PTX on all later ones.
std::string why_no_code(int compute_capability) {
  const std::vector<int> machine_code{LAMBENT_REAL_ARCHITECTURES};
  const std::vector<int> ptx{LAMBENT_VIRTUAL_ARCHITECTURES};
  const auto is_earlier = [&](int built) { return built <= compute_capability; };
  const auto runs = [&](int built) {
    return is_earlier(built) && built / 10 == compute_capability / 10;
  };
  if (std::ranges::any_of(machine_code, runs) || std::ranges::any_of(ptx, is_earlier)) return {};
  return fmt::format(
      "it is sm_{0} and this program has code for sm_{1}: build with "
      "-DCMAKE_CUDA_ARCHITECTURES={0}-real",
      compute_capability, fmt::join(machine_code.empty() ? ptx : machine_code, ", sm_"));
}

}  // namespace

Survey survey() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess || count == 0) return {.problem = why_no_gpu(status)};
  Survey result;
  for (int index = 0; index < count; ++index) {
    GpuInfo& gpu = result.gpus.emplace_back(describe(index));
    if (gpu.problem.empty()) gpu.problem = why_no_code(gpu.compute_capability);
  }
  return result;
}

}  // namespace lambent::cuda
