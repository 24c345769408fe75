// A material's references to textures, with their samplers and transforms.
#pragma once

#include "lambent/io/gltf/images.hpp"
#include "lambent/scene/material.hpp"

namespace lambent::gltf {

/// Which of glTF's many sets of texture coordinates fill a mesh's two slots, for one material.
class UvSets {
 public:
  /// The slot that holds `set`, which takes one if it is new. Nothing if other sets hold both.
  std::optional<uint8_t> claim(uint64_t set);
  std::optional<uint64_t> set_in(uint8_t slot) const { return sets_[slot]; }

 private:
  std::array<std::optional<uint64_t>, 2> sets_;
};

/// Reads the textures of one material.
class TextureReader {
 public:
  TextureReader(JsonValue material, Images& images, UvSets& uv_sets, Document& document)
      : material_(std::move(material)), images_(images), uv_sets_(uv_sets), document_(document) {}

  /// The texture in the slot `key` of `owner`, which is the material or a part of it.
  std::optional<Texture> read(const JsonValue& owner, std::string_view key,
                              Channel channel = Channel::red);
  std::optional<NormalMap> read_normal_map(const JsonValue& owner, std::string_view key);

 private:
  JsonValue material_;
  Images& images_;
  UvSets& uv_sets_;
  Document& document_;
};

}  // namespace lambent::gltf
