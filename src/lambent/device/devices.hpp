// Choosing a device by the name that a user gives.
#pragma once

#include <optional>
#include <string_view>

#include "lambent/device/device.hpp"

namespace lambent {

struct DeviceChoice {
  enum class Kind : uint8_t { automatic, cpu, cuda };

  Kind kind = Kind::automatic;
  std::optional<int> gpu;           ///< By default, the first that is usable.
  std::optional<uint32_t> threads;  ///< For the CPU; by default, all that the process may use.

  /// "auto", "cpu", "cuda" or "cuda:N". Throws InputError for anything else.
  static DeviceChoice parse(std::string_view name);
};

/// "auto" takes a GPU, or else the CPU and tells `warn` why. "cuda" throws SystemError instead.
std::unique_ptr<Device> open_device(const DeviceChoice& choice, const WarningSink& warn = {});

}  // namespace lambent
