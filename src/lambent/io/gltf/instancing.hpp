// EXT_mesh_gpu_instancing: many copies of a node's mesh.
#pragma once

#include "lambent/io/gltf/accessors.hpp"

namespace lambent::gltf {

uint32_t count_copies(const JsonValue& node, Accessors& accessors);

/// Where the copies lie in the node's own space. A node without the extension has one, unmoved.
std::vector<Transform> read_copies(const JsonValue& node, Accessors& accessors);

}  // namespace lambent::gltf
