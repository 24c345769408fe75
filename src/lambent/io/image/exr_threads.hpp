#pragma once

#include <ImfThreading.h>
#include <tbb/global_control.h>

#include <mutex>

namespace lambent {

/// OpenEXR has a pool of its own, which starts with no threads.
inline void use_allowed_exr_threads() {
  using Control = tbb::global_control;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const size_t allowed = Control::active_value(Control::max_allowed_parallelism);
  const int count = allowed > 1 ? static_cast<int>(allowed) : 0;
  if (count != Imf::globalThreadCount()) Imf::setGlobalThreadCount(count);
}

}  // namespace lambent
