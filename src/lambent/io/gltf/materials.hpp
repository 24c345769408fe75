// The materials that a scene uses.
#pragma once

#include "lambent/io/gltf/textures.hpp"

namespace lambent::gltf {

class MaterialTable {
 public:
  struct Entry {
    uint32_t index = 0;  ///< In the result of `finish`.
    UvSets uv_sets;
  };

  MaterialTable(Document& document, Buffers& buffers);

  /// The primitive's material in the chosen variant, which is added if it is new.
  Entry add(const JsonValue& primitive);
  /// Their names, or the numbers of those that have none.
  const std::vector<std::string>& variants() const { return variants_; }
  /// Decodes the textures.
  std::vector<Material> finish() &&;

 private:
  std::optional<JsonValue> find_reference(const JsonValue& primitive) const;
  Entry append(const std::optional<JsonValue>& json);

  Document& document_;
  Images images_;
  std::vector<std::string> variants_;
  std::optional<size_t> variant_;
  Collection<Entry> entries_;
  std::optional<Entry> default_entry_;
  std::vector<std::optional<JsonValue>> sources_;  ///< The default material has none.
  std::vector<Material> materials_;
};

}  // namespace lambent::gltf
