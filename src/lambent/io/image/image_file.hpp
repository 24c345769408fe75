// Pictures in files. Reading detects the format from the content, and writing picks it by the
// extension.
#pragma once

#include <filesystem>
#include <string_view>

#include "lambent/image/texture_image.hpp"
#include "lambent/image/tone_map.hpp"
#include "lambent/io/image/stored_image.hpp"
#include "lambent/io/load_options.hpp"

namespace lambent {

/// Decodes a picture of any format. Throws InputError with the reason alone: the caller knows the
/// name. A lack of memory is always std::bad_alloc. Safe to call from several threads.
TextureImage decode_texture(std::string_view bytes,
                            ReaderRevision revision = ReaderRevision::current);

/// The same, in 8 bits.
inline Bitmap decode_bitmap(std::string_view bytes) { return decode_texture(bytes).to_bitmap(); }

/// The texels that `decode_texture` would give, from the header alone; 0 if it would refuse that.
/// One of 16 bits counts twice, and one of floats four times.
uint64_t count_texels(std::string_view bytes);

/// Decodes floats as they stand, and integers from sRGB. Throws InputError
/// with the reason alone.
StoredImage decode_image(std::string_view bytes, ReaderRevision revision = ReaderRevision::current);

/// Reads a picture and converts it to linear Rec. 709. Throws InputError.
Image read_image(const std::filesystem::path& path);

/// Throws InputError unless `write_image` knows the extension, and the format can hold `size`.
void check_image_format(const std::filesystem::path& path, Size size, bool with_alpha);
/// Also unless the file can be created. Call it before rendering. Leaves nothing behind.
void check_image_output(const std::filesystem::path& path, Size size, bool with_alpha = false);

/// Whether it names a PNG, JPEG or WebP file, which `write_bitmap` can make of a developed picture.
/// PPM tone maps a transparent picture after putting it over black, and so needs the floats.
bool takes_bitmap(const std::filesystem::path& path);
void write_bitmap(const std::filesystem::path& path, const Bitmap& bitmap, bool with_alpha);

/// Writes `.exr`, `.pfm` and `.npy` linear, and the others through `display`. An existing file is
/// replaced only by a whole new one. Throws SystemError if writing fails. With `alpha` the image is
/// taken as premultiplied, and a format that has no such channel shows it over black.
void write_image(const std::filesystem::path& path, const Image& image, Display display,
                 const Alpha& alpha = {});

}  // namespace lambent
