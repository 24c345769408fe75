#include "viewer/model/chosen_images.hpp"

#include "lambent/io/edited_scene.hpp"
#include "lambent/io/environment_map.hpp"

namespace lambent::viewer {
namespace {

void for_each_texture(auto& overrides, const auto& visit) {
  for (auto& edit : overrides.edits[PartKind::material]) {
    for (auto& slot : edit.textures) {
      if (slot.second.bitmap) visit(slot.second);
    }
  }
}

/// Null unless the environment is a map from a file.
auto* map_of(auto& overrides) {
  auto* map = std::get_if<EnvironmentMap>(&overrides.environment.source);
  return map != nullptr && !map->file.empty() ? map : nullptr;
}

}  // namespace

std::vector<std::filesystem::path> image_files_of(const SceneOverrides& overrides) {
  std::vector<std::filesystem::path> files;
  for_each_texture(overrides, [&](const TextureChoice& texture) { files.push_back(texture.file); });
  if (const EnvironmentMap* map = map_of(overrides)) files.push_back(map->file);
  return files;
}

ChosenImages::ChosenImages(const SceneOverrides& overrides, const SceneOverrides& fresh,
                           const LoadOptions& options) {
  for_each_texture(overrides, [&](const TextureChoice& texture) {
    textures_[texture.file] = load_texture_choice(texture.file, options);
  });
  const EnvironmentMap* map = map_of(overrides);
  if (map != nullptr && overrides.environment.source != fresh.environment.source)
    map_ = load_environment_map(map->file);
}

void ChosenImages::renew(SceneOverrides& overrides) const {
  for_each_texture(overrides, [&](TextureChoice& texture) {
    if (textures_.contains(texture.file)) texture = textures_.at(texture.file);
  });
  EnvironmentMap* map = map_of(overrides);
  if (map != nullptr && map_ && map->file == map_->file) *map = *map_;
}

}  // namespace lambent::viewer
