#pragma once

#include <filesystem>

#include "lambent/io/load_options.hpp"
#include "lambent/scene/environment.hpp"

namespace lambent {

/// Reads an equirectangular image, or an OpenEXR cube map. A channel that is negative or not finite
/// becomes 0: captured skies have a few, and one would spoil every pixel that it lights. Throws
/// InputError.
EnvironmentMap load_environment_map(const std::filesystem::path& path,
                                    ReaderRevision revision = ReaderRevision::current);

}  // namespace lambent
