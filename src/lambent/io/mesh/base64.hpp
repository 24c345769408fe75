#pragma once

#include <string>
#include <string_view>

namespace lambent {

/// Throws InputError with the reason alone.
std::string decode_base64(std::string_view text);

}  // namespace lambent
