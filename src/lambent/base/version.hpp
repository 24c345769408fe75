#pragma once

#include <string_view>

namespace lambent {

/// Such as "0.1.0".
std::string_view version();

}  // namespace lambent
