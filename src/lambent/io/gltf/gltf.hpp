#pragma once

#include <filesystem>

#include "lambent/io/load_options.hpp"
#include "lambent/io/scene_size.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent {

/// Reads a `.glb` or `.gltf` file. Throws InputError, naming the file and the place in it.
Scene load_gltf(const std::filesystem::path& path, const LoadOptions& options);

/// The size that `load_gltf` would give, but for lights. It reads no geometry.
SceneSize measure_gltf(const std::filesystem::path& path, const LoadOptions& options);

}  // namespace lambent
