// A material's references to textures, with their samplers and transforms.
#pragma once

#include "lambent/io/gltf/images.hpp"
#include "lambent/scene/material.hpp"

namespace lambent::gltf {

/// Reads the textures of one material.
class TextureReader {
 public:
  TextureReader(JsonValue material, Images& images, Document& document)
      : material_(std::move(material)), images_(images), document_(document) {}

  /// The texture in the slot `key` of `owner`, which is the material or a part of it.
  std::optional<Texture> read(const JsonValue& owner, std::string_view key,
                              Channel channel = Channel::red) const;

 private:
  JsonValue material_;
  Images& images_;
  Document& document_;
};

}  // namespace lambent::gltf
