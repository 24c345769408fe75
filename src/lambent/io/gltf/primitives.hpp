#pragma once

#include "lambent/io/gltf/accessors.hpp"
#include "lambent/scene/shapes.hpp"

namespace lambent::gltf {

/// A primitive's geometry, without name or material. It has no triangles if nothing can be drawn.
Mesh read_primitive(const JsonValue& primitive, Accessors& accessors, Document& document);

}  // namespace lambent::gltf
