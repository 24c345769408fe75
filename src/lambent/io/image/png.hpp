// Writes PNG; stb_bitmap.hpp reads it.
#pragma once

#include <string>

#include "lambent/image/image.hpp"

namespace lambent {

/// Throws InputError for a picture that is too large for `encode_png`.
void check_png_size(Size size, bool with_alpha);
std::string encode_png(const Bitmap& bitmap, bool with_alpha = false);

}  // namespace lambent
