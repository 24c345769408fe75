#include "lambent/io/gltf/material_table.hpp"

#include <utility>

#include "lambent/io/gltf/choices.hpp"
#include "lambent/io/gltf/materials.hpp"

namespace lambent::gltf {
namespace {

constexpr std::string_view variants_extension = "KHR_materials_variants";

}  // namespace

MaterialTable::MaterialTable(Document& document, Buffers& buffers)
    : document_(document), images_(document, buffers), entries_(document, "materials") {
  std::vector<JsonValue> variants;
  if (const auto extension = find_extension(document.root(), variants_extension)) {
    variants = elements_of(*extension, "variants");
  }
  variant_count_ = variants.size();
  variant_ = choose("variant", document.options().variant, variants, document);
}

std::optional<JsonValue> MaterialTable::find_reference(const JsonValue& primitive) const {
  const std::optional<JsonValue> extension = find_extension(primitive, variants_extension);
  if (variant_ && extension) {
    for (const JsonValue& mapping : extension->at("mappings").elements()) {
      for (const JsonValue& variant : mapping.at("variants").elements()) {
        if (variant.index(variant_count_, "variants") == *variant_) return mapping.at("material");
      }
    }
  }
  return primitive.find("material");
}

MaterialTable::Entry MaterialTable::append(const std::optional<JsonValue>& json) {
  Entry entry{.index = static_cast<uint32_t>(materials_.size())};
  sources_.push_back(json);
  materials_.push_back(json ? read_material(*json, images_, entry.uv_sets, document_)
                            : default_material());
  return entry;
}

MaterialTable::Entry MaterialTable::add(const JsonValue& primitive) {
  if (const auto reference = find_reference(primitive)) {
    return entries_.get(*reference, [&](const JsonValue& json) { return append(json); });
  }
  if (!default_entry_) default_entry_ = append(std::nullopt);
  return *default_entry_;
}

std::vector<Material> MaterialTable::finish() && {
  if (!images_.decode()) {
    // Now that the damaged images are known, a second reading leaves out their textures.
    materials_.clear();
    for (const std::optional<JsonValue>& json : std::exchange(sources_, {})) append(json);
  }
  return std::move(materials_);
}

}  // namespace lambent::gltf
