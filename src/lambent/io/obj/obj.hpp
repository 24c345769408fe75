// Wavefront OBJ, with its MTL materials.
#pragma once

#include "lambent/io/load_options.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent {

/// Throws InputError, naming the file and the line.
Scene load_obj(const std::filesystem::path& path, const LoadOptions& options);

/// The same as one mesh, without materials, whose files are not opened.
Scene load_obj_shapes(const std::filesystem::path& path, const LoadOptions& options);

}  // namespace lambent
