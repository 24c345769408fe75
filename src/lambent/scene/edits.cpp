#include "lambent/scene/edits.hpp"

#include <algorithm>
#include <charconv>

#include "lambent/base/names.hpp"

namespace lambent {
namespace {

using Kind = Property::Kind;

/// The names of the material types, in the order of Surface.
std::span<const std::string_view> surface_names() {
  static const auto names = [] {
    std::array<std::string_view, std::variant_size_v<Surface>> all;
    for (const MaterialType& type : material_types()) {
      all[type.defaults.surface.index()] = type_of(type.defaults.surface).name;
    }
    return all;
  }();
  return names;
}

/// Converts to another type of surface, and keeps the roughness if both have one.
Surface converted(const Surface& from, std::string_view type_name) {
  Surface to =
      std::ranges::find(material_types(), type_name, &MaterialType::name)->defaults.surface;
  if (to.index() == from.index()) return from;
  Textured<float> roughness{0.5f};
  const auto save = [&](const auto& surface) {
    if constexpr (requires { surface.roughness; }) roughness = surface.roughness;
  };
  const auto restore = [&](auto& surface) {
    if constexpr (requires { surface.roughness; }) surface.roughness = roughness;
  };
  std::visit(save, from);
  std::visit(restore, to);
  return to;
}

/// Flattens a material's lists of fields, and those of its layers, into properties.
struct PropertyList {
  const MaterialType& type;
  std::vector<Property> all;
  std::string_view group;

  template <class Part>
  void add_fields(Part& part) {
    for_each_field<Part>([&](auto name, auto /*help*/, auto member, const FieldInfo& info) {
      if (!info.is_editable || (std::is_same_v<Part, Material> && !type.has(name))) return;
      if (!info.group.empty()) group = info.group;
      this->add(part.*member,
                {.name = info.edit_name.empty() ? name : info.edit_name,
                 .range = info.is_open ? info.slider.value_or(info.range) : info.range,
                 .slider = info.slider,
                 .choices = info.choices,
                 .group = group});
      if (info.leads_group) {
        std::rotate(std::ranges::find(all, group, &Property::group), all.end() - 1, all.end());
      }
    });
  }

  /// Completes `property` for the field's type. A map with no constant value has no property.
  template <class T>
  void add(T& field, Property property) {
    if constexpr (HasFields<T>) {
      add_fields(field);
    } else if constexpr (requires { field.peak(); }) {
      property.textured = field.texture.has_value();
      add(field.value, property);
    } else if constexpr (std::is_enum_v<T>) {
      static_assert(sizeof(T) == sizeof(uint8_t));
      property.kind = Kind::choice;
      property.field = reinterpret_cast<uint8_t*>(&field);
      all.push_back(property);
    } else if constexpr (!is_one_of<T, std::optional<NormalMap>, std::optional<Texture>>) {
      property.kind = std::is_same_v<T, bool> ? Kind::flag : Kind::number;
      if (std::is_same_v<T, Rgb>)
        property.kind = property.range.high > 1 ? Kind::light : Kind::color;
      property.field = &field;
      all.push_back(property);
    }
  }
};

struct SlotList {
  const MaterialType& type;
  std::vector<TextureSlot> all;

  template <class Part>
  void add_fields(Part& part) {
    for_each_field<Part>([&](auto name, auto /*help*/, auto member, const FieldInfo& info) {
      if (std::is_same_v<Part, Material> && !type.has(name)) return;
      this->add(part.*member, info.edit_name.empty() ? name : info.edit_name);
    });
  }

  template <class T>
  void add(T& field, std::string_view name) {
    if constexpr (HasFields<T>) {
      add_fields(field);
    } else if constexpr (requires { field.peak(); }) {
      all.push_back({name, field.texture.has_value(), [&field](const auto& bitmap) {
                       field = {field.value,
                                bitmap ? std::optional(Texture{.bitmap = bitmap}) : std::nullopt};
                     }});
    }
  }
};

struct PropertyReader {
  std::span<const std::string_view> choices;

  PropertyValue operator()(const bool* field) const { return *field; }
  PropertyValue operator()(const float* field) const { return as_typed(*field); }
  PropertyValue operator()(const std::optional<float>* field) const {
    return as_typed(field->value_or(0));
  }
  PropertyValue operator()(const Rgb* field) const { return as_typed(*field); }
  PropertyValue operator()(const Vec3d* field) const { return *field; }
  PropertyValue operator()(const uint8_t* field) const { return std::string(choices[*field]); }
  PropertyValue operator()(const Surface* field) const {
    return std::string(choices[field->index()]);
  }
};

struct PropertyWriter {
  const PropertyValue& value;
  std::span<const std::string_view> choices;

  size_t chosen() const { return find_name("value", std::get<std::string>(value), choices); }

  void operator()(bool* field) const { *field = std::get<bool>(value); }
  void operator()(float* field) const { *field = static_cast<float>(std::get<double>(value)); }
  void operator()(std::optional<float>* field) const {
    (*this)(&field->emplace());
    if (*field == 0) field->reset();
  }
  void operator()(Rgb* field) const { *field = to_float(std::get<Vec3d>(value)); }
  void operator()(Vec3d* field) const { *field = std::get<Vec3d>(value); }
  void operator()(uint8_t* field) const { *field = static_cast<uint8_t>(chosen()); }
  void operator()(Surface* field) const { *field = converted(*field, choices[chosen()]); }
};

}  // namespace

PropertyValue Property::get() const { return std::visit(PropertyReader{choices}, field); }

void Property::set(const PropertyValue& value) const {
  std::visit(PropertyWriter{value, choices}, field);
}

Transform Move::about(Vec3d middle) const {
  return Transform::translation(middle + translate) * Transform::rotation_xyz(rotate) *
         Transform::scaling(scale) * Transform::translation(-middle);
}

std::vector<Property> properties_of(Material& material) {
  PropertyList own{type_of(material.surface)};
  std::visit([&](auto& surface) { own.add_fields(surface); }, material.surface);
  PropertyList shared{own.type};
  shared.add_fields(material);

  std::vector<Property>& all = shared.all;
  // The panel folds groups away, so a material with nothing else, such as a volume, has none.
  const auto is_grouped = [](const Property& property) { return !property.group.empty(); };
  if (own.all.empty() && std::ranges::all_of(all, is_grouped)) {
    for (Property& property : all) property.group = {};
  }
  all.insert(std::ranges::find_if(all, is_grouped), own.all.begin(), own.all.end());
  all.insert(all.begin(), {.name = "type",
                           .kind = Kind::choice,
                           .field = &material.surface,
                           .choices = surface_names()});
  return all;
}

std::vector<TextureSlot> texture_slots_of(Material& material) {
  SlotList slots{type_of(material.surface)};
  slots.add_fields(material);
  std::visit([&](auto& surface) { slots.add_fields(surface); }, material.surface);
  if (slots.type.has("normal")) {
    slots.all.push_back({"normal", material.normal.has_value(), [&material](const auto& bitmap) {
                           material.normal =
                               bitmap ? std::optional(NormalMap{{.bitmap = bitmap}}) : std::nullopt;
                         }});
  }
  return slots.all;
}

void PartEdit::merge(const PartEdit& later) {
  for (const auto& [key, value] : later.values) values[key] = value;
  for (const auto& [slot, texture] : later.textures) textures[slot] = texture;
  if (later.presence) presence = later.presence;
  if (later.material) material = later.material;
}

std::vector<Property> properties_of(PointLight& light) {
  std::vector<Property> all{{"intensity", Kind::light, &light.intensity, non_negative_range},
                            {"position", Kind::vector, &light.position},
                            {"range", Kind::number, &light.range, non_negative_range}};
  if (light.spot) {
    all.push_back({"direction", Kind::direction, &light.spot->direction});
    all.push_back({"inner_angle", Kind::number, &light.spot->inner_angle, {0, 90}});
    all.push_back({"outer_angle", Kind::number, &light.spot->outer_angle, {0, 90}});
  }
  return all;
}

std::vector<Property> properties_of(DistantLight& light) {
  return {{"irradiance", Kind::light, &light.irradiance, non_negative_range},
          {"direction", Kind::direction, &light.direction},
          {"diameter", Kind::number, &light.diameter, {0, 179}, Range<double>{0, 30}}};
}

std::vector<Property> properties_of(Sphere& sphere) {
  return {{"center", Kind::vector, &sphere.centre},
          {"radius", Kind::number, &sphere.radius, {1e-30, infinity}}};
}

std::vector<Property> properties_of(Move& move) {
  constexpr Range<double> any{-infinity, infinity};
  return {{"translate", Kind::vector, &move.translate},
          {"rotate", Kind::vector, &move.rotate, any, Range<double>{-180, 180}},
          {"scale", Kind::vector, &move.scale, any, Range<double>{0, 4}}};
}

double as_typed(float value) {
  std::array<char, 32> text{};
  double typed = 0;
  std::from_chars(text.begin(), std::to_chars(text.begin(), text.end(), value).ptr, typed);
  return static_cast<float>(typed) == value ? typed : value;
}

Vec3d as_typed(Vec3 value) { return {as_typed(value.x), as_typed(value.y), as_typed(value.z)}; }

}  // namespace lambent
