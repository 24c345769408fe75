// Fitting a frame into the memory that there is.
#pragma once

#include "lambent/device/device.hpp"
#include "lambent/scene/settings.hpp"

namespace lambent {

struct MemoryPlan {
  uint32_t band_rows;  ///< The device holds this many rows at a time.
  uint32_t batch_capacity;
};

/// Each launch that sets up or reads a band must be short, so no band has more pixels than this.
inline constexpr uint64_t most_pixels_in_a_band = 1 << 26;

/// Adds what the film's other planes take, and what fills them.
DeviceMemory with_planes(DeviceMemory memory, const kernel::FilmSetup& film);
/// As it will be while a guiding field that takes that many bytes is trained.
DeviceMemory with_guiding(DeviceMemory memory, uint64_t bytes);

/// `limit` covers the scene too. Throws SystemError, with the bytes needed and free, if not even
/// one row fits the device.
MemoryPlan plan_memory(Size size, const DeviceMemory& memory, uint32_t batch_capacity,
                       std::optional<uint64_t> limit);

/// Throws likewise if the host cannot hold the film and the picture that comes of it.
void check_host_memory(Size size, const DeviceMemory& memory, const MemoryPlan& plan,
                       const Settings& settings = {});

}  // namespace lambent
