// A model and its textures in a ZIP archive, as Sketchfab gives them.
#pragma once

#include "lambent/io/load_options.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent {

/// Loads the model that the options' `scene` names, or else the archive's main one, and stands it
/// upright. Throws InputError if there is none, or several with as good a claim.
Scene load_zip(const std::filesystem::path& path, const LoadOptions& options);

}  // namespace lambent
