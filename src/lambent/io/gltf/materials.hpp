#pragma once

#include "lambent/io/gltf/images.hpp"
#include "lambent/scene/material.hpp"

namespace lambent::gltf {

/// What a primitive without a material is made of: white, rough, single-sided metal.
Material default_material();

/// Its bitmaps stay empty until `images` are decoded.
Material read_material(const JsonValue& json, Images& images, Document& document);

}  // namespace lambent::gltf
