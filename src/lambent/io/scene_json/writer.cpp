// Writes scene files that consist of a base and overrides.
#include "lambent/io/scene_json/writer.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "lambent/base/names.hpp"
#include "lambent/io/edited_scene.hpp"
#include "lambent/io/file.hpp"
#include "lambent/io/output_file.hpp"
#include "lambent/io/scene_json/vocabulary.hpp"

namespace lambent {
namespace {

namespace fs = std::filesystem;
using OrderedJson = nlohmann::ordered_json;

// The path of `file` relative to the scene file. If `file` is a symbolic link it is not resolved,
// because a model looks for its textures beside the path that it was opened by.
std::string name_from(const fs::path& scene_file, const fs::path& file) {
  const auto folder_of = [](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path).parent_path());
  };
  std::string name = (folder_of(file) / file.filename()).lexically_proximate(folder_of(scene_file));
  if (!is_utf8(name) || name.find('\\') != std::string::npos) {
    throw InputError("a scene cannot refer to " + file.string() +
                     ": the name must be UTF-8, with no backslash");
  }
  return name;
}

template <class T>
OrderedJson json_of(const T& value) {
  if constexpr (std::is_same_v<T, float> || std::is_same_v<T, Rgb>) {
    return json_of(as_typed(value));
  } else if constexpr (std::is_same_v<T, Vec3d>) {
    return {value.x, value.y, value.z};
  } else if constexpr (std::is_same_v<T, Size>) {
    return {value.width, value.height};
  } else if constexpr (std::is_same_v<T, AovSet>) {
    OrderedJson names = OrderedJson::array();
    for (const Aov aov : value.members()) names.push_back(name_of(aov));
    return names;
  } else {
    return value;
  }
}

template <class T>
void put(OrderedJson& object, std::string_view key, const T& value) {
  object[std::string(key)] = json_of(value);
}
template <class T>
void put(OrderedJson& object, std::string_view key, const std::optional<T>& value) {
  if (value) put(object, key, *value);
}

/// Returns `object` with the fields of `part` added, but for later ones that have their defaults.
template <class Part>
OrderedJson with_fields(OrderedJson object, const Part& part) {
  for_each_field<Part>([&](auto name, auto /*help*/, auto member, const FieldInfo& info) {
    if (!info.added_later || part.*member != Part{}.*member) put(object, name, part.*member);
  });
  return object;
}

OrderedJson base_json(const fs::path& path, const SceneSource& base) {
  OrderedJson object{{"file", name_from(path, base.file)}};
  put(object, "scene", base.options.scene);
  put(object, "variant", base.options.variant);
  put(object, "animation", base.options.animation);
  put(object, "at", base.options.time);
  put(object, "shutter", base.options.shutter);
  put(object, "point_size", base.options.point_size);
  if (base.options.model_up && extension_of(base.file) != ".json") {
    object["model_up"] = name_of(*base.options.model_up);
  }
  return object;
}

OrderedJson camera_json(const Camera& camera) {
  OrderedJson object = with_fields(OrderedJson::object(), camera);
  if (camera.clip_near <= 0) object.erase("clip_near");
  return object;
}

struct SourceWriter {
  const fs::path& scene_file;

  OrderedJson operator()(const Gradient& gradient) const {
    if (gradient == Gradient{}) return {{"type", "none"}};
    if (gradient.top == gradient.bottom)
      return {{"type", "constant"}, {"color", json_of(gradient.top)}};
    return with_fields({{"type", "gradient"}}, gradient);
  }
  OrderedJson operator()(const EnvironmentMap& map) const {
    if (map.file.empty()) throw InputError("the environment map is in no file");
    return {{"type", "map"}, {"file", name_from(scene_file, map.file)}};
  }
  OrderedJson operator()(const Studio& /*studio*/) const { return {{"type", "studio"}}; }
  OrderedJson operator()(const Sky& sky) const { return with_fields({{"type", "sky"}}, sky); }
};

OrderedJson settings_json(Settings settings) {
  // If the file gave neither, the base's values would apply.
  if (!settings.spp && !settings.time) settings.spp = default_samples_per_pixel;
  OrderedJson object;
  for_each_setting(settings, [&]<class Field>(std::string_view name, std::string_view /*help*/,
                                              const Field& field, const auto& domain) {
    if constexpr (std::is_enum_v<Field>) {
      put(object, name, std::string(domain[static_cast<size_t>(field)]));
    } else {
      put(object, name, field);
    }
  });
  return object;
}

/// Makes each "file" within `value` relative to the new scene file.
void rename_files(OrderedJson& value, const fs::path& old_folder, const fs::path& scene_file) {
  if (!value.is_structured()) return;
  for (const auto& member : value.items()) {
    if (member.key() == "file" && member.value().is_string()) {
      auto name = member.value().get<std::string>();
      std::ranges::replace(name, '\\', '/');
      member.value() = name_from(scene_file, old_folder / name);
    }
    rename_files(member.value(), old_folder, scene_file);
  }
}

OrderedJson edits_json(const fs::path& path, const Edits& edits) {
  OrderedJson object = OrderedJson::object();
  for (const PartKind kind : part_kinds) {
    for (const PartEdit& edit : edits[kind]) {
      OrderedJson entry;
      put(entry, "index", edit.index);
      // OBJ files have names in any encoding.
      if (edit.name && is_utf8(*edit.name)) put(entry, "name", edit.name);
      for (const auto& named : edit.values) {
        std::visit([&](const auto& value) { put(entry, named.first, value); }, named.second);
      }
      if (edit.presence) entry["presence"] = presence_names[static_cast<size_t>(*edit.presence)];
      if (edit.material)
        std::visit([&](const auto& name) { entry["material"] = name; }, *edit.material);
      for (const auto& [slot, texture] : edit.textures) {
        entry["textures"][slot] =
            texture.file.empty() ? OrderedJson() : OrderedJson(name_from(path, texture.file));
      }
      object[std::string(scene_json::edits_keys[static_cast<size_t>(kind)])].push_back(entry);
    }
  }
  return object;
}

/// The "$schema" and "description" of the file that is about to be overwritten.
OrderedJson remarks_in(const fs::path& path) {
  OrderedJson remarks = OrderedJson::object();
  if (std::error_code is_missing; !fs::is_regular_file(path, is_missing)) return remarks;
  const auto old = nlohmann::json::parse(read_file(path), nullptr, /*allow_exceptions=*/false);
  if (!old.contains("base")) return remarks;
  for (const char* key : {"$schema", "description"}) {
    if (old.contains(key) && old[key].is_string()) remarks[key] = old[key].get<std::string>();
  }
  return remarks;
}

/// Pretty-prints with one member on each line, but keeps an array of numbers on one line.
std::string laid_out(const OrderedJson& value, const std::string& indent = "\n") {
  if (!value.is_structured() || value.empty()) return value.dump();
  const bool is_flat = value.is_array() && value[0].is_number();
  const std::string inner = is_flat ? "" : indent + "  ";
  std::string text;
  for (const auto& member : value.items()) {
    if (!text.empty()) text += is_flat ? ", " : ",";
    text += inner;
    if (value.is_object()) text += OrderedJson(member.key()).dump() + ": ";
    text += laid_out(member.value(), inner);
  }
  if (!is_flat) text += indent;
  text.insert(text.begin(), value.is_array() ? '[' : '{');
  return text + (value.is_array() ? ']' : '}');
}

}  // namespace

std::string scene_json::camera_text(const Camera& camera) { return camera_json(camera).dump(); }

std::string scene_json::settings_text(const Settings& settings) {
  return settings_json(settings).dump();
}

Additions saved_additions(const fs::path& path, const Additions& additions) {
  if (additions.empty()) return {};
  OrderedJson root = OrderedJson::parse(additions.json);
  rename_files(root, additions.scene_file.parent_path(), path);
  return {root.dump(), path};
}

void save_edited_scene(const fs::path& path, const SceneSource& base,
                       const SceneOverrides& overrides) {
  OrderedJson root = remarks_in(path);
  root["version"] = scene_json::newest_version;
  SceneSource chosen = base;
  chosen.options.variant = overrides.variant;
  root["base"] = base_json(path, chosen);
  root["camera"] = camera_json(overrides.camera);
  for (const Camera& camera : overrides.named_cameras) {
    OrderedJson named{{"name", camera.name}};
    named.update(camera_json(camera));
    root["cameras"].push_back(named);
  }
  root["environment"] = with_fields(std::visit(SourceWriter{path}, overrides.environment.source),
                                    overrides.environment);
  root["render"] = settings_json(overrides.settings);
  root.update(OrderedJson::parse(saved_additions(path, overrides.additions).json));
  root["edits"] = edits_json(path, overrides.edits);
  write_file(path, laid_out(root) + '\n');
}

}  // namespace lambent
