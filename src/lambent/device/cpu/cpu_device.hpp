#pragma once

#include "lambent/device/device.hpp"

namespace lambent::cpu {

/// How many threads the process may run at once.
uint32_t available_threads();

std::unique_ptr<Device> open_device(uint32_t threads);

}  // namespace lambent::cpu
