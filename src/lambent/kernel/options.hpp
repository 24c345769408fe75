// Choices that a user makes and the kernel carries out.
#pragma once

#include "lambent/base/portable.hpp"

namespace lambent::kernel {

enum class SamplerKind : uint8_t { sobol, random };
enum class PixelFilter : uint8_t { box, tent, gaussian };

}  // namespace lambent::kernel
