// Choosing devices by the name that a user gives.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "lambent/device/device.hpp"

namespace lambent {

struct DeviceChoice {
  enum class Kind : uint8_t { automatic, cpu, cuda };

  Kind kind = Kind::automatic;
  std::optional<int> gpu;           ///< By default, the first that is usable.
  std::optional<uint32_t> threads;  ///< For the CPU; by default, all that the process may use.
  std::vector<int> more_gpus{};     ///< They share the work with `gpu`. One may come twice.
  bool all_gpus = false;            ///< All that are usable.
  /// For one of several processes on a host: of the GPUs that are named, or else of all, it takes
  /// only this one, counting round.
  std::optional<uint32_t> turn{};

  /// "auto", "cpu", "cuda", "cuda:all", "cuda:N" or "cuda:N,M,...". Throws InputError for anything
  /// else.
  static DeviceChoice parse(std::string_view name);
};

/// "auto" takes a GPU, or else the CPU and tells `warn` why. "cuda" throws SystemError instead.
std::vector<std::unique_ptr<Device>> open_devices(const DeviceChoice& choice,
                                                  const WarningSink& warn = {});
/// The same as one device, which shares each frame among them.
std::unique_ptr<Device> open_device(const DeviceChoice& choice, const WarningSink& warn = {});

}  // namespace lambent
