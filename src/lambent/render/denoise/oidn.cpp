#include "lambent/render/denoise/oidn.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>

#include "lambent/base/error.hpp"
#include "lambent/base/installation.hpp"

namespace lambent::oidn {
namespace {

constexpr const char* library_name = "libOpenImageDenoise.so.2";

std::optional<std::filesystem::path> folder_in_variable(const char* name) {
  const char* folder = std::getenv(name);
  if (folder == nullptr || *folder == 0) return std::nullopt;
  return folder;
}

// As the XDG Base Directory Specification has it.
std::optional<std::filesystem::path> user_data_folder() {
  if (auto folder = folder_in_variable("XDG_DATA_HOME")) return folder;
  if (const auto home = folder_in_variable("HOME")) return *home / ".local" / "share";
  return std::nullopt;
}

// These are the places that scripts/install_denoiser chooses from. A bare name is left to the
// system's search.
std::filesystem::path find_library() {
  const std::filesystem::path within = std::filesystem::path("lib") / library_name;
  if (const auto folder = folder_in_variable("LAMBENT_OIDN")) return *folder / within;
  if (const auto own = find_installed("oidn" / within)) return *own;
  if (const auto data = user_data_folder()) {
    std::filesystem::path personal = *data / "lambent" / "oidn" / within;
    if (std::error_code unreadable; exists(personal, unreadable)) return personal;
  }
  return library_name;
}

Functions load() {
  const std::filesystem::path path = find_library();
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
