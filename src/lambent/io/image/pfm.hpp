// The Portable Float Map: uncompressed floats, with the bottom row first.
#pragma once

#include <string>
#include <string_view>

#include "lambent/image/aov.hpp"

namespace lambent {

bool is_pfm(std::string_view bytes);
Size pfm_size(std::string_view bytes);
Image decode_pfm(std::string_view bytes);
std::string encode_pfm(const Image& image);
/// Grey if it has one channel.
std::string encode_pfm(const AovImage& aov_image);

}  // namespace lambent
