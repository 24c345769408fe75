#include "lambent/io/scene_json/edits.hpp"

#include <algorithm>

#include "lambent/io/scene_json/values.hpp"
#include "lambent/io/scene_json/vocabulary.hpp"

namespace lambent::scene_json {
namespace {

template <class... Examples>
std::vector<Property> properties_of_any(Examples&... examples) {
  std::vector<Property> all;
  for (const std::vector<Property>& list : {properties_of(examples)...}) {
    for (const Property& property : list) {
      if (std::ranges::count(all, property.name, &Property::name) == 0) all.push_back(property);
    }
  }
  return all;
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
    case Kind::position:
    case Kind::vector: break;
  }
  return read_vector(value);
}

PartEdit read_part_edit(const JsonValue& object, std::span<const Property> properties) {
  std::vector<std::string_view> keys(part_edit_keys.begin(), part_edit_keys.end());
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
  return edit;
}

}  // namespace

std::span<const Property> possible_properties(PartKind kind) {
  static Material pbr{.surface = MetallicRoughness{}};
  static Move move;
  static Sphere sphere;
  static PointLight spot{.spot = Spot{}};
  static DistantLight sun;
  static const std::array by_kind{properties_of_any(pbr), properties_of_any(move, sphere),
                                  properties_of_any(spot, sun)};
  return by_kind[static_cast<size_t>(kind)];
}

Edits read_edits(const JsonValue& object) {
  object.allow_only(edits_keys);
  Edits edits;
  for (const PartKind kind : part_kinds) {
    const auto list = object.find(edits_keys[static_cast<size_t>(kind)]);
    if (!list) continue;
    for (const JsonValue& edit : list->elements()) {
      edits[kind].push_back(read_part_edit(edit, possible_properties(kind)));
    }
  }
  return edits;
}

}  // namespace lambent::scene_json
