#pragma once

#include "lambent/io/gltf/nodes.hpp"
#include "lambent/scene/camera.hpp"

namespace lambent::gltf {

/// The node's camera, if it has one. Without a name it takes the node's.
std::optional<Camera> read_camera(const Node& node, Document& document);

}  // namespace lambent::gltf
