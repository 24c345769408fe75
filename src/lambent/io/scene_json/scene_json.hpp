// Lambent's own scene format, which docs/scene-format.md describes.
#pragma once

#include <filesystem>
#include <functional>

#include "lambent/io/load_options.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent {

/// Reads a file that a scene places; its meshes, instances and materials are taken. It is passed
/// in so that this reader need not know the other formats.
using ModelLoader = std::function<Scene(const std::filesystem::path&)>;

/// Throws InputError, naming the file and the place in it.
Scene load_scene_json(const std::filesystem::path& path, const LoadOptions& options,
                      const ModelLoader& load_model);

}  // namespace lambent
