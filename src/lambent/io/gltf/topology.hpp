// Which vertices a primitive joins into triangles.
#pragma once

#include "lambent/io/gltf/accessors.hpp"
#include "lambent/scene/shapes.hpp"

namespace lambent::gltf {

struct Topology {
  std::vector<uint32_t> vertices;   ///< The elements of the attribute accessors that are needed.
  std::vector<Triangle> triangles;  ///< These index `vertices`.
};

/// Points and lines give no triangles.
Topology read_topology(const JsonValue& primitive, const Accessor& positions, Accessors& accessors,
                       Document& document);

}  // namespace lambent::gltf
