// Reads the edits of a scene file.
#include <algorithm>

#include "lambent/io/scene_json/reader.hpp"

namespace lambent::scene_json {
namespace {

/// Appends the properties of `part` whose names are new.
template <class Part>
void add_new_properties(Part& part, std::vector<Property>& all) {
  for (const Property& property : properties_of(part)) {
    if (std::ranges::count(all, property.name, &Property::name) == 0) all.push_back(property);
  }
}

PropertyValue read_property(const JsonValue& value, const Property& property) {
  using Kind = Property::Kind;
  switch (property.kind) {
    case Kind::flag: return value.boolean();
    case Kind::number: return value.number(property.range.low, property.range.high);
    case Kind::color:
    case Kind::light: return as_typed(read_color(value, property.range.high));
    case Kind::choice:
      return std::string(property.choices[value.choice("value", property.choices)]);
    case Kind::direction: return read_direction(value);
    case Kind::vector: break;
  }
  return read_vector(value);
}

/// A file, or null for none.
TextureChoice read_texture_choice(const JsonValue& value, const NamedFiles& files) {
  if (value.is_null()) return {};
  const std::filesystem::path named = files.scene_file.parent_path() / value.string();
  try {
    return files.load(value, [&](const std::filesystem::path& path) {
      return load_texture_choice(path, files.options);
    });
  } catch (const InputError& error) {
    if (!files.options.allow_missing_textures) throw;
    files.options.warn(files.scene_file.string() + ": " + error.what());
    return {named};
  }
}

PartEdit read_part_edit(const JsonValue& object, PartKind kind, const NamedFiles& files) {
  const std::span<const Property> properties = possible_properties(kind);
  Keys keys(part_edit_keys.begin(), part_edit_keys.end());
  keys.emplace_back(kind == PartKind::material ? "textures" : "presence");
  if (kind == PartKind::object) keys.emplace_back("material");
  for (const Property& property : properties) keys.push_back(property.name);
  object.allow_only(keys);

  PartEdit edit;
  if (const auto index = object.find("index")) {
    edit.index = static_cast<uint32_t>(index->integer(0, UINT32_MAX));
  }
  if (const auto name = object.find("name")) edit.name = name->string();
  if (!edit.index && !edit.name) object.fail(R"(say which by "name" or "index")");
  for (const Property& property : properties) {
    if (const auto value = object.find(property.name)) {
      edit.values.emplace(property.name, read_property(*value, property));
    }
  }
  if (const auto presence = object.find("presence"))
    edit.presence = read_enum<Presence>(*presence, "presence", presence_names);
  if (const auto material = object.find("material")) edit.material = read_part_name(*material);
  if (const auto textures = object.find("textures")) {
    textures->allow_only(texture_slot_names());
    for (const auto& [slot, file] : textures->members())
      edit.textures[slot] = read_texture_choice(file, files);
  }
  return edit;
}

}  // namespace

PartName read_part_name(const JsonValue& value) {
  return value.is_string() ? PartName(value.string())
                           : static_cast<uint32_t>(value.integer(0, UINT32_MAX));
}

/// Whether a part really has a property is checked only when the edits are applied.
Edits read_edits(const JsonValue& object, const NamedFiles& files) {
  object.allow_only(edits_keys);
  Edits edits;
  for (const PartKind kind : part_kinds) {
    const auto list = object.find(edits_keys[static_cast<size_t>(kind)]);
    if (!list) continue;
    for (const JsonValue& edit : list->elements()) {
      edits[kind].push_back(read_part_edit(edit, kind, files));
    }
  }
  return edits;
}

std::vector<std::string_view> texture_slot_names() {
  Material fullest{.surface = MetallicRoughness{}};
  std::vector<std::string_view> names;
  for (const TextureSlot& slot : texture_slots_of(fullest)) names.push_back(slot.name);
  return names;
}

std::span<const Property> possible_properties(PartKind kind) {
  // Properties point into their parts, so these are static too.
  static Material pbr{.surface = MetallicRoughness{}};
  static std::vector<MaterialType> types = material_types();
  static Move move;
  static Sphere sphere;
  static PointLight spot{.spot = Spot{}};
  static DistantLight sun;
  static const auto by_kind = [] {
    std::vector<Property> materials, objects, lights;
    add_new_properties(pbr, materials);  // First, because it has the most.
    for (MaterialType& type : types) add_new_properties(type.defaults, materials);
    add_new_properties(move, objects);
    add_new_properties(sphere, objects);
    add_new_properties(spot, lights);
    add_new_properties(sun, lights);
    return std::array{materials, objects, lights};
  }();
  return by_kind[static_cast<size_t>(kind)];
}

}  // namespace lambent::scene_json
