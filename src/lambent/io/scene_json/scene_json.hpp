// Lambent's own scene format, which docs/scene-format.md describes.
#pragma once

#include <filesystem>
#include <functional>

#include "lambent/io/edited_scene.hpp"
#include "lambent/io/scene_size.hpp"

namespace lambent {

class JsonValue;

/// Reads a file that a scene places, or has as its base. It is passed in so that this reader need
/// not know the other formats.
using ModelLoader = std::function<Scene(const std::filesystem::path&, const LoadOptions&)>;
/// Returns a lower bound on such a file's size, from the counts that it declares.
using ModelMeasurer = std::function<SceneSize(const std::filesystem::path&, const LoadOptions&)>;

struct ModelReader {
  ModelLoader load;
  ModelMeasurer measure;
};

/// Throws InputError, naming the file and the place in it. The result still needs `construct`.
EditedScene load_scene_json(const std::filesystem::path& path, const LoadOptions& options,
                            const ModelLoader& load_model,
                            const ModelMeasurer& measure_model = no_stated_size);

/// Adds the additions to the scene, and gives objects the materials that the edits name. Throws
/// likewise.
void construct(EditedScene& edited, const ModelReader& models);

namespace scene_json {
/// Returns `settings` with the values of a `render` object in place of its own.
Settings read_settings(const JsonValue& object, Settings settings);
}  // namespace scene_json

}  // namespace lambent
