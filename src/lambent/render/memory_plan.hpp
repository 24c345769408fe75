// Fitting a frame into the memory that there is.
#pragma once

#include "lambent/device/device.hpp"

namespace lambent {

struct MemoryPlan {
  uint32_t band_rows;  ///< The device holds this many rows at a time.
  uint32_t batch_capacity;
};

/// Each launch that sets up or reads a band must be short, so no band has more pixels than this.
inline constexpr uint64_t most_pixels_in_a_band = 1 << 26;

/// `limit` covers the scene too. Throws SystemError, with the bytes needed and free, if not even
/// one row fits the device.
MemoryPlan plan_memory(Size size, const DeviceMemory& memory, uint32_t batch_capacity,
                       std::optional<uint64_t> limit);

/// Throws likewise if the host cannot hold the film and the picture that comes of it.
void check_host_memory(Size size, const DeviceMemory& memory, const MemoryPlan& plan);

}  // namespace lambent
