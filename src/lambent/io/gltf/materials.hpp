#pragma once

#include "lambent/io/gltf/textures.hpp"

namespace lambent::gltf {

/// What a primitive without a material is made of: white, rough, single-sided metal.
Material default_material();

/// Its bitmaps stay empty until `images` are decoded. Its textures claim slots in `uv_sets`.
Material read_material(const JsonValue& json, Images& images, UvSets& uv_sets, Document& document);

}  // namespace lambent::gltf
