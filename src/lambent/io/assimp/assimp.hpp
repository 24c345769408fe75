// FBX and COLLADA, through the importer in the folder `helper`.
#pragma once

#include "lambent/io/load_options.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent {

/// Throws InputError, naming the file.
Scene load_with_assimp(const std::filesystem::path& path, const LoadOptions& options);

}  // namespace lambent
