// PNG. libspng reads it, and stb_image_write writes it at eight bits.
#pragma once

#include <string>
#include <string_view>

#include "lambent/image/aov.hpp"
#include "lambent/io/image/codecs.hpp"

namespace lambent {

bool is_png(std::string_view bytes);
TextureHeader read_png_header(std::string_view bytes);
/// Samples are taken as they are stored, whatever the colour space, and keep their top eight bits.
TextureImage decode_png(std::string_view bytes);

/// Throws InputError for a picture that is too large for PNG.
void check_png_size(Size size, bool with_alpha);
/// Safe to call from several threads.
std::string encode_png(const Bitmap& bitmap, bool with_alpha = false);
/// At 16 bits. The offset and the scale go in text chunks.
std::string encode_png(const Codes& codes);

}  // namespace lambent
