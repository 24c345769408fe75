// OpenEXR.
#pragma once

#include <string>
#include <string_view>

#include "lambent/image/image.hpp"

namespace lambent {

bool is_exr(std::string_view bytes);
/// The data window of the first part, from its RGB or its luminance channels.
Image decode_exr(std::string_view bytes);
/// Lossless: 32-bit floats, because halves end below the brightness of a sun.
std::string encode_exr(const Image& image, const Alpha& alpha = {});

}  // namespace lambent
