// Reads the top level of a scene file, its camera and settings, and its base and edits.
#include "lambent/io/scene_json/scene_json.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "lambent/io/bitmap_pool.hpp"
#include "lambent/io/file.hpp"
#include "lambent/io/load_cache.hpp"
#include "lambent/io/scene_json/reader.hpp"

namespace lambent {
namespace scene_json {
namespace {

Camera read_camera(const JsonValue& object) {
  object.allow_only(keys_of<Camera>({"name"}));
  Camera camera = read_fields(object, Camera{read_name_of(object)});
  if (camera.clip_far && *camera.clip_far <= camera.clip_near) {
    object.at("clip_far").fail(R"(must be beyond "clip_near")");
  }
  const Vec3d view = camera.look_at - camera.look_from;
  if (length(view) == 0) object.at("look_at").fail(R"(must differ from "look_from")");
  if (are_parallel(view, camera.up)) {
    object.fail(R"("up" is zero or along the line of sight; give one that points across it)");
  }
  return camera;
}

/// `domain` is as in `for_each_setting`: a Range, or the names of an enumeration.
template <class T, class Domain>
void read_setting(const JsonValue& value, const Domain& domain, T& field) {
  if constexpr (std::is_same_v<T, bool>) {
    field = value.boolean();
  } else if constexpr (std::is_integral_v<T>) {
    field = static_cast<T>(value.integer(domain.low, domain.high));
  } else if constexpr (std::is_floating_point_v<T>) {
    field = static_cast<T>(value.number(domain.low, domain.high));
  } else if constexpr (std::is_enum_v<T>) {
    field = read_enum<T>(value, "name", domain);
  } else if constexpr (std::is_same_v<T, Size>) {
    if (!value.is_array() || value.size() != 2) value.fail("expected [width, height]");
    read_setting(value[0], domain, field.width);
    read_setting(value[1], domain, field.height);
  } else if constexpr (std::is_same_v<T, AovSet>) {
    field = {};
    for (const JsonValue& aov : value.elements())
      field.set(read_enum<Aov>(aov, "AOV", domain), true);
  } else {
    read_setting(value, domain, field.emplace());  // An optional.
  }
}

}  // namespace

Settings read_settings(const JsonValue& object, Settings settings) {
  // As on the command line, giving either `spp` or `time` overrides both.
  if (object.find("spp") || object.find("time")) {
    settings.spp.reset();
    settings.time.reset();
  }
  Keys keys;
  for_each_setting(settings, [&](std::string_view name, std::string_view /*help*/, auto& field,
                                 const auto& domain) {
    keys.push_back(name);
    if (const auto value = object.find(name)) read_setting(*value, domain, field);
  });
  object.allow_only(keys);
  return settings;
}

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

/// Returns `read(root)`, and puts the file's name before any error.
template <class Read>
auto in_file(const std::filesystem::path& path, const LoadOptions& options, const Read& read) {
  const auto text = read_once(options, path);
  try {
    const JsonValue root = JsonValue::parse_with_unique_keys(text->view());
    // First, because a newer file's unknown keys are not mistakes.
    check_version(root.at("version"));
    root.allow_only(scene_keys);
    // The text is unused, but its type is checked so that a later version can rely on it.
    if (const auto description = root.find("description")) description->string();
    return read(root);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

std::vector<Camera> read_named_cameras(const JsonValue& root) {
  std::vector<Camera> cameras;
  if (const auto list = root.find("cameras"))
    std::ranges::transform(list->elements(), std::back_inserter(cameras), read_camera);
  return cameras;
}

/// Reads the keys that are allowed both with and without a base.
void read_view(const JsonValue& root, const NamedFiles& files, Scene& scene) {
  if (const auto camera = root.find("camera")) {
    scene.cameras.insert(scene.cameras.begin(), read_camera(*camera));
  }
  std::ranges::copy(read_named_cameras(root), std::back_inserter(scene.cameras));
  if (const auto render = root.find("render"))
    scene.settings = read_settings(*render, scene.settings);
  if (const auto environment = root.find("environment")) {
    scene.environment = read_environment(*environment, files);
  }
}

Scene read_scene(const JsonValue& root, const NamedFiles& files, const ModelReader& models) {
  if (const auto edits = root.find("edits")) edits->fail(R"(there is no "base" to edit)");
  if (const auto copies = root.find("copies"))
    copies->fail(R"(only a scene with a "base" has these)");
  Scene scene = read_contents(root, files, models);
  read_view(root, files, scene);
  return scene;
}

/// Fills in the options that `base` gives, except those that the caller has set.
LoadOptions with_choices(const JsonValue& base, LoadOptions options) {
  const auto choose = [&](std::string_view key, std::optional<std::string>& choice) {
    if (const auto value = base.find(key)) choice = choice.value_or(value->string());
  };
  choose("scene", options.scene);
  choose("variant", options.variant);
  choose("animation", options.animation);
  if (const auto at = base.find("at")) options.time = options.time.value_or(at->number(0, 1e9));
  if (const auto open = base.find("shutter"))
    options.shutter = options.shutter.value_or(open->number(0, 1));
  return with_model_keys(base, std::move(options));
}

Scene load_base(const SceneSource& base, const ModelReader& models) {
  if (extension_of(base.file) != ".json") return models.load(base.file, base.options);
  if (base.options.model_up) throw InputError(R"("model_up" is for a model, not a JSON scene)");
  return in_file(base.file, base.options, [&](const JsonValue& root) {
    if (const auto own = root.find("base")) own->fail("a base cannot have a base of its own");
    return read_scene(root, {base.file, base.options}, models);
  });
}

EditedScene read_edited_scene(const JsonValue& root, const NamedFiles& files,
                              const ModelReader& models) {
  const JsonValue base = root.at("base");
  base.allow_only(base_keys);
  EditedScene edited{.base = {.options = with_choices(base, files.options)}};
  if (const auto edits = root.find("edits")) edited.edits = read_edits(*edits, files);
  nlohmann::json additions = nlohmann::json::object();
  for (const std::string_view key : addition_keys) {
    if (const auto own = root.find(key)) additions[std::string(key)] = own->raw();
  }
  if (!additions.empty()) edited.additions = {additions.dump(), files.scene_file};
  edited.named_cameras = read_named_cameras(root);
  edited.scene = files.load(base.at("file"), [&](const std::filesystem::path& path) {
    edited.base.file = path;
    return load_base(edited.base, models);
  });
  read_view(root, files, edited.scene);
  return edited;
}

}  // namespace

Scene read_contents(const JsonValue& root, NamedFiles files, const ModelReader& models) {
  files.options.bitmaps = std::make_shared<BitmapPool>();
  check_texel_count(root, files);
  Scene scene;
  MaterialTable materials(files);
  if (const auto named = root.find("materials")) materials.add_named(*named);
  if (const auto shapes = root.find("shapes")) {
    for (const JsonValue& shape : shapes->elements()) add_shape(shape, materials, scene);
  }
  if (const auto lights = root.find("lights")) {
    for (const JsonValue& light : lights->elements()) add_light(light, scene);
  }
  if (const auto volumes = root.find("volumes")) add_volumes(*volumes, files, scene);
  if (const auto placed = root.find("models")) {
    add_models(*placed, files, models, materials, scene);
  }
  scene.materials = std::move(materials).release();
  return scene;
}

}  // namespace scene_json

EditedScene load_scene_json(const std::filesystem::path& path, const LoadOptions& options,
                            const ModelLoader& load_model, const ModelMeasurer& measure_model) {
  const ModelReader models{load_model, measure_model};
  scene_json::NamedFiles files{path, options};
  files.options.model_up.reset();  // The file says which way is up in each of its models.
  return scene_json::in_file(path, options, [&](const JsonValue& root) -> EditedScene {
    if (root.find("base")) return scene_json::read_edited_scene(root, files, models);
    return {{path, files.options}, scene_json::read_scene(root, files, models)};
  });
}

}  // namespace lambent
