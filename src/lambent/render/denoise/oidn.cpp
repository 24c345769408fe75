#include "lambent/render/denoise/oidn.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <filesystem>

#include "lambent/base/error.hpp"
#include "lambent/base/installation.hpp"

namespace lambent::oidn {
namespace {

constexpr const char* library_name = "libOpenImageDenoise.so.2";

Functions load() {
  // A bare name is left to the system's search.
  const std::filesystem::path path =
      find_add_on("LAMBENT_OIDN", "oidn", std::filesystem::path("lib") / library_name)
          .value_or(library_name);
  const auto fail = [] {
    throw SystemError(fmt::format(
        "denoising needs Open Image Denoise 2, which cannot be loaded ({}). Run `lambent "
        "install-denoiser`, or install it and set LAMBENT_OIDN to its folder",
        dlerror()));
  };
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) fail();
  const auto bind = [&]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(library, name));
    if (function == nullptr) fail();
  };
  Functions found{};
  bind(found.new_device, "oidnNewDevice");
  bind(found.new_cuda_device, "oidnNewCUDADevice");
  bind(found.set_device_int, "oidnSetDeviceInt");
  bind(found.set_device_bool, "oidnSetDeviceBool");
  bind(found.commit_device, "oidnCommitDevice");
  bind(found.get_device_error, "oidnGetDeviceError");
  bind(found.release_device, "oidnReleaseDevice");
  bind(found.new_filter, "oidnNewFilter");
  bind(found.set_filter_image, "oidnSetSharedFilterImage");
  bind(found.set_filter_bool, "oidnSetFilterBool");
  bind(found.set_filter_monitor, "oidnSetFilterProgressMonitorFunction");
  bind(found.commit_filter, "oidnCommitFilter");
  bind(found.execute_filter, "oidnExecuteFilter");
  bind(found.release_filter, "oidnReleaseFilter");
  return found;
}

}  // namespace

const Functions& functions() {
  static const Functions loaded = load();
  return loaded;
}

}  // namespace lambent::oidn
