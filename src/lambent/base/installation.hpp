// Files that come with Lambent. They are found from where its code is, so that it can be moved.
#pragma once

#include <filesystem>
#include <optional>

namespace lambent {

/// `name` beside the program or library, as in a build folder, or else in the installation's
/// `share/lambent`.
std::optional<std::filesystem::path> find_installed(const std::filesystem::path& name);

}  // namespace lambent
