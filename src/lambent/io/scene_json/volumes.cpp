// Reads the volumes of a scene file.
#include "lambent/io/load_cache.hpp"
#include "lambent/io/scene_json/reader.hpp"
#include "lambent/io/volume/volume.hpp"
#include "lambent/scene/validate.hpp"

namespace lambent::scene_json {
namespace {

/// `file` is the one that it is in, unless it names its own.
std::shared_ptr<const Grid> read_grid(const JsonValue& object, const JsonValue& file,
                                      const NamedFiles& files) {
  const std::optional<JsonValue> name = object.find("grid");
  return files.load(object.find("file").value_or(file), [&](const std::filesystem::path& path) {
    return load_grid(path, name ? std::optional(name->string()) : std::nullopt, files.options);
  });
}

static_assert(limits::volumes.most == GridVolume::most_in_a_scene);

GridVolume read_volume(const JsonValue& object, const NamedFiles& files) {
  object.allow_only(volume_keys);
  const JsonValue file = object.at("file");
  GridVolume volume{read_name_of(object), read_transform_of(object),
                    read_grid(object, file, files)};
  const auto read_input = [&](const std::string& key, double most, Rgb& factor,
                              std::shared_ptr<const Grid>& grid) {
    if (const auto reference = object.find(key + "_grid")) {
      reference->allow_only(grid_keys);
      grid = read_grid(*reference, file, files);
      factor = Rgb::all(1);
    }
    if (const auto value = object.find(key)) factor = read_color(*value, most);
  };
  read_input("albedo", 1, volume.albedo, volume.albedo_grid);
  read_input("emission", infinity, volume.emission, volume.emission_grid);
  if (const auto value = object.find("extinction"))
    volume.extinction = read_color(*value, infinity);
  if (const auto value = object.find("anisotropy"))
    volume.anisotropy = static_cast<float>(value->number());
  object.blame([&] { validate_lights({.volumes = {volume}}); });
  return volume;
}

}  // namespace

void add_volumes(const JsonValue& array, NamedFiles files, Scene& scene) {
  array.blame([&] { limits::volumes.check(array.size()); });
  if (!files.options.cache) files.options.cache = std::make_shared<LoadCache>();
  for (const JsonValue& object : array.elements())
    scene.volumes.push_back(read_volume(object, files));
}

}  // namespace lambent::scene_json
