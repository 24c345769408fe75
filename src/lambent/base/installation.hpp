// Finds the files that come with Lambent relative to its own code, so that an installation can be
// moved.
#pragma once

#include <filesystem>
#include <optional>

namespace lambent {

/// `name` beside the program or library, as in a build folder, or else in the installation's
/// `share/lambent` or `libexec/lambent`.
std::optional<std::filesystem::path> find_installed(const std::filesystem::path& name);

/// The file `within` something that users install later. Its folder is named by the environment's
/// `variable`, and then need not exist. Or else it is called `name`, and is in the installation or
/// in the user's data folder. The scripts that install such things choose from the same places.
std::optional<std::filesystem::path> find_add_on(const char* variable,
                                                 const std::filesystem::path& name,
                                                 const std::filesystem::path& within);

}  // namespace lambent
