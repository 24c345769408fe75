// Greg Ward's Radiance pictures (.hdr). stb_image would loop for ever on a truncated one.
#pragma once

#include <string_view>

#include "lambent/image/image.hpp"

namespace lambent {

bool is_radiance(std::string_view bytes);
/// Takes the values as they stand, whatever exposure or primaries the header names.
Image decode_radiance(std::string_view bytes);

}  // namespace lambent
