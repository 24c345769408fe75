// WebP, lossy and lossless, through libwebp.
#pragma once

#include <string_view>

#include "lambent/image/image.hpp"

namespace lambent {

bool is_webp(std::string_view bytes);
Size webp_size(std::string_view bytes);
Bitmap decode_webp(std::string_view bytes);

}  // namespace lambent
