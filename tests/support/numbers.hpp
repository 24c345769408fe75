#pragma once

#include <limits>

namespace lambent::test {

inline constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

}  // namespace lambent::test
