// Greg Ward's Radiance pictures (.hdr). stb_image would loop for ever on a truncated one.
#pragma once

#include <string_view>

#include "lambent/io/image/stored_image.hpp"

namespace lambent {

bool is_radiance(std::string_view bytes);
/// Heeds EXPOSURE, COLORCORR and PRIMARIES. Without primaries the colours are Rec. 709, as nearly
/// all writers mean them.
StoredImage decode_radiance(std::string_view bytes);

}  // namespace lambent
