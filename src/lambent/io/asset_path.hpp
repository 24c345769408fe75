// Finding a file that another file names.
#pragma once

#include <filesystem>
#include <string_view>

#include "lambent/io/asset_root.hpp"
#include "lambent/io/load_options.hpp"

namespace lambent {

/// The existing file that `referrer` means by `name`, which is relative to the referrer's folder
/// unless it is absolute. Models are often made on Windows, so a backslash is a separator, and a
/// unique match in another ASCII letter case is taken with a warning. Throws InputError with the
/// name and the folder, or OutsideRootError if it leaves the options' asset root.
std::filesystem::path asset_path(const std::filesystem::path& referrer, std::string_view name,
                                 const LoadOptions& options);

/// The same for all names of one file, so that it is read once.
std::filesystem::path identity_of(const std::filesystem::path& asset);

}  // namespace lambent
