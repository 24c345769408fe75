#pragma once

#include "lambent/io/scene_json/textures.hpp"

namespace lambent::scene_json {

/// The keys of a material or of one of its layers. Each method overwrites a field if the object
/// has the key, and else leaves its default.
struct Fields {
  JsonValue object;
  TextureReader* textures;

  void flag(std::string_view key, bool& field) const {
    if (const auto value = object.find(key)) field = value->boolean();
  }
  void number(std::string_view key, float& field, double low, double high) const {
    if (const auto value = object.find(key)) field = static_cast<float>(value->number(low, high));
  }
  void amount(std::string_view key, Textured<float>& field, double high) const {
    if (const auto value = object.find(key)) field = textures->number(*value, high);
  }
  void fraction(std::string_view key, Textured<float>& field) const { amount(key, field, 1); }
  void color(std::string_view key, Textured<Rgb>& field, double high) const {
    if (const auto value = object.find(key)) field = textures->color(*value, high);
  }
  void normal_map(std::string_view key, std::optional<NormalMap>& field) const {
    if (const auto value = object.find(key)) field = textures->normal_map(*value);
  }
};

}  // namespace lambent::scene_json
