#include "lambent/device/cuda/advice.hpp"

#include <fmt/core.h>

#include "lambent/base/memory.hpp"

namespace lambent::cuda {
namespace {

std::string version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

std::string versions(const Circumstances& known) {
  return fmt::format(
      "the NVIDIA driver supports CUDA {}, this program has CUDA {} and code for {}, and {}",
      version_text(known.driver), version_text(known.runtime), known.built_for,
      known.compute_capability ? fmt::format("the card is sm_{}", *known.compute_capability)
                               : "the card's architecture cannot be read");
}

std::string build_for_the_card(const Circumstances& known) {
  return fmt::format(
      "build with -DCMAKE_CUDA_ARCHITECTURES={}",
      known.compute_capability ? fmt::format("{}-real", *known.compute_capability) : "native");
}

}  // namespace

std::string advice_for(cudaError_t error, const Circumstances& circumstances) {
  constexpr std::string_view restart =
      "This process cannot use the GPU again; run the same command to resume from a --checkpoint";
  // CUDA reports a missing driver as one that is too old.
  if (circumstances.driver == 0) return "no NVIDIA driver is installed";
  switch (error) {
    case cudaErrorInsufficientDriver:
    case cudaErrorCallRequiresNewerDriver:
      return versions(circumstances) + ": update the driver, or build with an older toolkit";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
      return versions(circumstances) + ": " + build_for_the_card(circumstances);
    case cudaErrorUnsupportedPtxVersion:
      return versions(circumstances) + ": update the driver, or " +
             build_for_the_card(circumstances);
    case cudaErrorSystemDriverMismatch:
    case cudaErrorCompatNotSupportedOnDevice:
      return "the NVIDIA driver's library and its kernel module differ: restart the machine, or "
             "take "
             "the container's own libcuda off the library path";
    case cudaErrorNoDevice:
      return "the NVIDIA driver sees no GPU: check CUDA_VISIBLE_DEVICES, and that a container or a "
             "job was given one";
    case cudaErrorDevicesUnavailable:
      return "the GPU is reserved by another process, or its compute mode forbids use: see "
             "nvidia-smi";
    case cudaErrorMemoryAllocation:
      return fmt::format(
          "{} free: stop other work on the GPU, make the scene or its textures smaller, or use "
          "--device cpu",
          circumstances.free_bytes ? bytes_text(*circumstances.free_bytes) + " are"
                                   : "too little is");
    case cudaErrorLaunchTimeout:
      return fmt::format(
          "the display's watchdog stopped a kernel: lower --max-depth, or use a GPU with no "
          "display. {}",
          restart);
    case cudaErrorECCUncorrectable:
      return fmt::format("the GPU's memory is faulty: use another card. {}", restart);
    case cudaErrorIllegalAddress:
    case cudaErrorHardwareStackError:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorInvalidPc:
    case cudaErrorLaunchFailure:
      return fmt::format(
          "this is a fault of Lambent or of the card; a build with -DLAMBENT_CHECKED=ON tells "
          "which. {}",
          restart);
    default:
      return "look for an Xid message from the driver in the system's log; --device cpu renders "
             "without the GPU";
  }
}

}  // namespace lambent::cuda
