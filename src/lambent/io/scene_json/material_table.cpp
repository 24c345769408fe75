#include "lambent/io/scene_json/material_table.hpp"

#include "lambent/base/checked.hpp"
#include "lambent/base/names.hpp"
#include "lambent/io/scene_json/material.hpp"

namespace lambent::scene_json {

void MaterialTable::add_named(const JsonValue& object) {
  for (const auto& [name, value] : object.members()) named_[name] = read(value, name);
}

uint32_t MaterialTable::add(Material material) {
  materials_.push_back(std::move(material));
  return checked_cast<uint32_t>(materials_.size() - 1, "the number of materials");
}

uint32_t MaterialTable::resolve(const JsonValue& reference) {
  if (reference.is_object()) return read(reference, reference.path());
  if (const auto found = named_.find(reference.string()); found != named_.end()) {
    return found->second;
  }
  std::vector<std::string_view> names;
  names.reserve(named_.size());
  for (const auto& [name, index] : named_) names.push_back(name);
  reference.fail(unknown_name_message("material", reference.string(), names));
}

uint32_t MaterialTable::default_material() {
  if (!default_) default_ = add({.name = "default"});
  return *default_;
}

uint32_t MaterialTable::read(const JsonValue& object, const std::string& name) {
  Material material = read_material(object, textures_);
  material.name = name;
  return add(std::move(material));
}

}  // namespace lambent::scene_json
