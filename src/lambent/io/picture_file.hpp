// A picture with its AOVs, in files. docs/aovs.md gives their layout.
#pragma once

#include <filesystem>

#include "lambent/scene/picture.hpp"

namespace lambent {

/// Whether it names a Middlebury `.flo` file, which holds the AOV `flow` and no picture.
bool is_flow_file(const std::filesystem::path& path);

/// The file that holds an AOV of the picture at `path`: that one if it is EXR, else STEM.NAME.EXT,
/// where EXT is png beside JPEG and WebP. Beside a file of flow only the backward flow has one.
std::filesystem::path file_of_aov(const std::filesystem::path& path, Aov aov);

/// All that `write_picture` writes, with `path` first.
std::vector<std::filesystem::path> files_of_picture(const std::filesystem::path& path, AovSet aovs,
                                                    const PictureSeries& series = {});

/// Throws InputError unless they can all be written. Call it before rendering.
void check_picture_output(const std::filesystem::path& path, Size size, const Settings& settings);

/// The extension picks the format, as for `write_image`. Each file replaces an earlier
/// one only when it is whole. Throws SystemError if writing fails.
void write_picture(const std::filesystem::path& path, const Picture& picture,
                   const PictureSeries& series = {});

/// As JSON.
std::string names_text(const IdNames& names);

}  // namespace lambent
