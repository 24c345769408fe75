// The node hierarchy, flattened.
#pragma once

#include "lambent/base/transform.hpp"
#include "lambent/io/gltf/document.hpp"

namespace lambent::gltf {

struct Node {
  JsonValue json;
  Transform to_world;
};

/// The nodes of the scene to show, in the order of the file's `nodes`. That is the default scene,
/// else the first; a file without scenes shows all its nodes.
std::vector<Node> read_scene_nodes(const Document& document);

}  // namespace lambent::gltf
