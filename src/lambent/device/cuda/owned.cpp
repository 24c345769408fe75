#include "lambent/device/cuda/owned.hpp"

#include <dlfcn.h>

namespace lambent::cuda {
namespace {

/// A scope puts back the driver's context, and not the runtime's device. The runtime says that a
/// thread with no context is on GPU 0, and selecting that would start a context there: hundreds of
/// megabytes on a card that the user left to others.
class DriverContexts {
 public:
  static const DriverContexts& get() {
    static const DriverContexts contexts;
    return contexts;
  }

  void* current() const {
    void* context = nullptr;
    return get_current_ != nullptr && get_current_(&context) == 0 ? context : nullptr;
  }
  void make_current(void* context) const {
    if (set_current_ != nullptr) set_current_(context);
  }

 private:
  // The driver is not linked, so that the program starts without one.
  DriverContexts() {
    void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
    if (driver == nullptr) return;
    get_current_ = reinterpret_cast<int (*)(void**)>(dlsym(driver, "cuCtxGetCurrent"));
    set_current_ = reinterpret_cast<int (*)(void*)>(dlsym(driver, "cuCtxSetCurrent"));
  }

  int (*get_current_)(void** context) = nullptr;
  int (*set_current_)(void* context) = nullptr;
};

}  // namespace

GpuScope::GpuScope(int gpu) : previous_context_(DriverContexts::get().current()) {
  check(::cudaSetDevice(gpu), "selecting the GPU");
}

GpuScope::GpuScope(int gpu, std::nothrow_t /*tag*/) noexcept
    : previous_context_(DriverContexts::get().current()) {
  check_release(::cudaSetDevice(gpu));
}

GpuScope::~GpuScope() { DriverContexts::get().make_current(previous_context_); }

}  // namespace lambent::cuda
