// Open Image Denoise's C interface. The library is loaded when it is first wanted, so that Lambent
// builds and starts without it.
#pragma once

#include <cstddef>

namespace lambent::oidn {

using Device = struct DeviceImpl*;
using Filter = struct FilterImpl*;

inline constexpr int device_type_cpu = 1;
inline constexpr int format_float3 = 3;
inline constexpr int error_none = 0;
inline constexpr int error_cancelled = 6;

/// Of version 2.
struct Functions {
  Device (*new_device)(int type);
  Device (*new_cuda_device)(const int* gpus, void* const* streams, int count);
  void (*set_device_int)(Device, const char* name, int value);
  void (*set_device_bool)(Device, const char* name, bool value);
  void (*commit_device)(Device);
  int (*get_device_error)(Device, const char** message);
  void (*release_device)(Device);
  Filter (*new_filter)(Device, const char* type);
  void (*set_filter_image)(Filter, const char* name, const void* memory, int format, size_t width,
                           size_t height, size_t offset, size_t pixel_stride, size_t row_stride);
  void (*set_filter_bool)(Filter, const char* name, bool value);
  void (*set_filter_monitor)(Filter, bool (*go_on)(void* context, double share), void* context);
  void (*commit_filter)(Filter);
  void (*execute_filter)(Filter);
  void (*release_filter)(Filter);
};

/// Throws SystemError, and says how to install it, if it cannot be loaded.
const Functions& functions();

}  // namespace lambent::oidn
