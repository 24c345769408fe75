// The 3D Manufacturing Format: the core, and the extensions for materials and for production.
#pragma once

#include "lambent/io/load_options.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent {

/// The build's items, in metres and with +Z up. Throws InputError, naming the file and the object.
Scene load_3mf(const std::filesystem::path& path, const LoadOptions& options);

}  // namespace lambent
