// Whole files in and out.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace lambent {

/// A file's bytes. Throws InputError with the path and the system's reason.
std::string read_file(const std::filesystem::path& path);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

}  // namespace lambent
