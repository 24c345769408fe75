// The Portable Float Map: uncompressed floats, with the bottom row first.
#pragma once

#include <string>
#include <string_view>

#include "lambent/image/image.hpp"

namespace lambent {

bool is_pfm(std::string_view bytes);
Image decode_pfm(std::string_view bytes);
std::string encode_pfm(const Image& image);

}  // namespace lambent
