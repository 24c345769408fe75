// Primitives that Draco has compressed.
#pragma once

#include <map>

#include "lambent/io/gltf/components.hpp"

namespace lambent::gltf {

struct DracoMesh {
  PackedArray indices;  ///< Three for each triangle.
  std::map<std::string, PackedArray, std::less<>> attributes;
};

/// Decodes the attributes that a primitive's Draco `extension` lists.
DracoMesh decode_draco(const JsonValue& extension, std::string_view compressed);

}  // namespace lambent::gltf
