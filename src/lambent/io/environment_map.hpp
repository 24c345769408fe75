#pragma once

#include <filesystem>

#include "lambent/scene/environment.hpp"

namespace lambent {

/// Reads an equirectangular image. A channel that is negative or not finite becomes 0: captured
/// skies have a few, and one would spoil every pixel that it lights. Throws InputError.
EnvironmentMap load_environment_map(const std::filesystem::path& path);

}  // namespace lambent
