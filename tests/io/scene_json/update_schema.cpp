// Writes the definitions in docs/scene.schema.json that follow from the lists of fields and
// settings: materials and their edits, the camera, environments and `render`. It keeps the other
// definitions, which are written by hand. With --check it only fails if the file is out of date.
#include "lambent/io/scene_json/reader.hpp"
#include "support/schema.hpp"

namespace lambent {
namespace {

/// The name of the hand-written definition for a colour or a textured number in that range.
std::string definition_for(Range<double> range, bool is_color) {
  if (range.low == 0 && range.high == 1) return is_color ? "reflectance" : "fraction";
  if (range.low == 0 && range.high >= 1e30) return is_color ? "amount" : "length";
  throw std::logic_error("a colour or textured number needs unit_range or non_negative_range");
}

/// Null if the value cannot be written as a default.
template <class T>
Json default_of(const T& value, const FieldInfo& info) {
  if constexpr (requires { value.peak(); }) {
    return default_of(value.value, info);
  } else if constexpr (std::is_same_v<T, bool>) {
    return value;
  } else if constexpr (std::is_floating_point_v<T>) {
    return number(as_typed(static_cast<float>(value)));
  } else if constexpr (is_one_of<T, Rgb, Vec3d>) {
    const Json all = {default_of(value.x, info), default_of(value.y, info),
                      default_of(value.z, info)};
    return std::is_same_v<T, Rgb> && value == T::all(value.x) ? all[0] : all;
  } else if constexpr (std::is_enum_v<T>) {
    return info.choices[static_cast<size_t>(value)];
  } else {
    return nullptr;
  }
}

template <class Part>
void put_fields(const Part& defaults, Json& schema);

template <class T>
Json field_schema(const FieldInfo& info) {
  if constexpr (HasFields<T>) {
    T defaults;
    if constexpr (requires { T::enabled(); }) defaults = T::enabled();
    Json schema = object_schema();
    put_fields(defaults, schema);
    return schema;
  } else if constexpr (is_one_of<T, Textured<float>, Textured<Rgb>>) {
    return reference("textured_" + definition_for(info.range, std::is_same_v<T, Textured<Rgb>>));
  } else if constexpr (std::is_same_v<T, bool>) {
    return {{"type", "boolean"}};
  } else if constexpr (std::is_floating_point_v<T>) {
    return number_schema(info.range, info.is_open);
  } else if constexpr (std::is_enum_v<T>) {
    return enum_schema(info.choices);
  } else if constexpr (is_one_of<T, Rgb, Vec3d>) {
    return reference(std::is_same_v<T, Rgb> ? definition_for(info.range, true) : "vector");
  } else if constexpr (is_one_of<T, NormalMap, Texture>) {
    return reference(std::is_same_v<T, NormalMap> ? "normal_map" : "direction_map");
  } else {
    return field_schema<typename T::value_type>(info);  // An optional.
  }
}

template <class Part>
void put_fields(const Part& defaults, Json& schema) {
  Json required = Json::array();
  for_each_field<Part>([&]<class T>(std::string_view name, std::string_view help, T Part::*member,
                                    const FieldInfo& info) {
    Json field = described(help, field_schema<T>(info));
    if (info.is_required) {
      required.push_back(name);
    } else if (const Json value = default_of(defaults.*member, info); !value.is_null()) {
      field["default"] = value;
    }
    schema["properties"][std::string(name)] = field;
  });
  if (!required.empty()) schema["required"] = required;
}

Json material_schema(const MaterialType& type) {
  Json schema = object_schema();
  schema["properties"]["type"] = described(type.help, {{"const", type.name}});
  std::visit([&](const auto& surface) { put_fields(surface, schema); }, type.defaults.surface);
  put_fields(type.defaults, schema);
  for (const std::string_view name : type.unused) schema["properties"].erase(std::string(name));
  if (type.has("emission")) schema["properties"]["strength"] = reference("strength");
  return schema;
}

Json any_material_schema() {
  Json schema{{"description", "What a surface is made of."},
              {"type", "object"},
              {"required", Json::array({"type"})}};
  for (const MaterialType& type : material_types()) {
    schema["properties"]["type"]["enum"].push_back(type.name);
    Json is_type{{"required", Json::array({"type"})}};
    is_type["properties"]["type"]["const"] = type.name;
    schema["allOf"].push_back({{"if", is_type}, {"then", reference(type.name)}});
  }
  return schema;
}

Json material_edit_properties() {
  Json all{{"index", reference("part_index")}, {"name", reference("part_name")}};
  for (const Property& property : scene_json::possible_properties(PartKind::material)) {
    Json& schema = all[std::string(property.name)];
    switch (property.kind) {
      case Property::Kind::flag: schema = {{"type", "boolean"}}; break;
      case Property::Kind::number: schema = number_schema(property.range); break;
      case Property::Kind::choice: schema = enum_schema(property.choices); break;
      case Property::Kind::color:
      case Property::Kind::light: schema = reference(definition_for(property.range, true)); break;
      default: schema = reference("vector");
    }
  }
  all["textures"] = {{"description", "A file for each slot, or null to clear it."},
                     {"type", "object"},
                     {"propertyNames", {{"enum", scene_json::texture_slot_names()}}},
                     {"additionalProperties", {{"type", {"string", "null"}}}}};
  return all;
}

void update(Json& definitions) {
  put_fields(Camera{}, definitions["camera"]);
  put_fields(Gradient{}, definitions["gradient"]);
  put_fields(Sky{}, definitions["sky"]);
  for (const std::string_view type : scene_json::environment_types) {
    put_fields(Environment{}, definitions[std::string(type)]);
  }
  definitions["material"] = any_material_schema();
  for (const MaterialType& type : material_types()) {
    definitions[std::string(type.name)] = material_schema(type);
  }
  definitions["material_edit"]["properties"] = material_edit_properties();
  definitions["render"]["properties"] = render_properties();
}

}  // namespace
}  // namespace lambent

int main(int count, char** arguments) {
  return lambent::update_schema_file(LAMBENT_SCHEMA, {arguments, arguments + count},
                                     [](auto& schema) { lambent::update(schema["definitions"]); });
}
