#pragma once

#include <map>

#include "lambent/io/scene_json/textures.hpp"

namespace lambent::scene_json {

/// Gathers a scene's materials, and turns references to them into indices.
class MaterialTable {
 public:
  explicit MaterialTable(NamedFiles files) : textures_(std::move(files)) {}

  /// Reads the `materials` object. Unused ones are kept, so that their errors show at once.
  void add_named(const JsonValue& object);
  uint32_t add(Material material);

  /// `reference` is a name, or a material written in place.
  uint32_t resolve(const JsonValue& reference);
  /// Diffuse grey, for shapes that name no material.
  uint32_t default_material();

  std::vector<Material> release() && { return std::move(materials_); }

 private:
  uint32_t read(const JsonValue& object, const std::string& name);

  TextureReader textures_;
  std::vector<Material> materials_;
  std::map<std::string, uint32_t> named_;
  std::optional<uint32_t> default_;
};

}  // namespace lambent::scene_json
