#pragma once

#include <future>

namespace lambent {

/// Whether `get` would return at once.
template <class T>
bool has_arrived(const std::future<T>& future) {
  return future.valid() && future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace lambent
