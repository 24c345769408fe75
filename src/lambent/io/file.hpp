// Whole files in and out.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace lambent {

/// Throws InputError, with the path, unless it is an ordinary file within the limit on size. A pipe
/// or a device could hold a reader up for ever.
uint64_t size_of_file(const std::filesystem::path& path);

/// A file's bytes, or the first `most` of them. Throws InputError with the path and the reason.
std::string read_file(const std::filesystem::path& path, uint64_t most = UINT64_MAX);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

}  // namespace lambent
