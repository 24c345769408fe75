// Stanford PLY meshes and clouds of points.
#pragma once

#include "lambent/io/load_options.hpp"
#include "lambent/io/scene_size.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent {

/// Throws InputError, naming the file and the header line, vertex or face.
Scene load_ply(const std::filesystem::path& path, const LoadOptions& options);

/// The same, but with plain materials. Its textures are not opened.
Scene load_ply_shapes(const std::filesystem::path& path, const LoadOptions& options);

/// The counts in its header, with a triangle for each face.
SceneSize measure_ply(const std::filesystem::path& path, const LoadOptions& options);

}  // namespace lambent
