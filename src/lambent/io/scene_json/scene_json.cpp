#include "lambent/io/scene_json/scene_json.hpp"

#include <fmt/core.h>

#include "lambent/io/file.hpp"
#include "lambent/io/scene_json/camera.hpp"
#include "lambent/io/scene_json/environment.hpp"
#include "lambent/io/scene_json/lights.hpp"
#include "lambent/io/scene_json/models.hpp"
#include "lambent/io/scene_json/settings.hpp"
#include "lambent/io/scene_json/shapes.hpp"
#include "lambent/io/scene_json/vocabulary.hpp"

namespace lambent {
namespace scene_json {
namespace {

void check_version(const JsonValue& value) {
  const uint64_t version = value.integer();
  if (version == 0) value.fail("the first version is 1");
  if (version > newest_version) {
    value.fail(
        fmt::format("the file is version {}, and this Lambent reads up to version {}; "
                    "update Lambent",
                    version, newest_version));
  }
}

Scene read_scene(const JsonValue& root, const NamedFiles& files, const ModelLoader& load_model) {
  // First, because a newer file's unknown keys are not mistakes.
  check_version(root.at("version"));
  root.allow_only(scene_keys);
  // Nothing uses the text, but a later version can only if it has always been a string.
  if (const auto description = root.find("description")) description->string();

  Scene scene;
  if (const auto camera = root.find("camera")) scene.cameras.push_back(read_camera(*camera));
  if (const auto render = root.find("render")) scene.settings = read_settings(*render);
  if (const auto environment = root.find("environment")) {
    scene.environment = read_environment(*environment, files);
  }
  MaterialTable materials(files);
  if (const auto named = root.find("materials")) materials.add_named(*named);
  if (const auto shapes = root.find("shapes")) {
    for (const JsonValue& shape : shapes->elements()) add_shape(shape, materials, scene);
  }
  if (const auto lights = root.find("lights")) {
    for (const JsonValue& light : lights->elements()) add_light(light, scene);
  }
  if (const auto models = root.find("models")) {
    add_models(*models, files, load_model, materials, scene);
  }
  scene.materials = std::move(materials).release();
  return scene;
}

}  // namespace
}  // namespace scene_json

Scene load_scene_json(const std::filesystem::path& path, const LoadOptions& options,
                      const ModelLoader& load_model) {
  const std::string text = read_file(path);
  try {
    return scene_json::read_scene(JsonValue::parse_with_unique_keys(text), {path, options},
                                  load_model);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

}  // namespace lambent
