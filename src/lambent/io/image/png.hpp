// Writes PNG; stb_bitmap.hpp reads it.
#pragma once

#include <string>

#include "lambent/io/image/codes.hpp"

namespace lambent {

/// Throws InputError for a picture that is too large for PNG.
void check_png_size(Size size, bool with_alpha);
std::string encode_png(const Bitmap& bitmap, bool with_alpha = false);
/// The offset and the scale go in text chunks.
std::string encode_png(const Codes& codes);

}  // namespace lambent
