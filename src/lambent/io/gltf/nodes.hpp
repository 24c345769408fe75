// The node hierarchy, flattened.
#pragma once

#include "lambent/io/gltf/animations.hpp"

namespace lambent::gltf {

struct Node {
  JsonValue json;
  Transform to_world;
  std::vector<double> animated_weights;  ///< Of its mesh's morph targets; empty if not animated.
  bool is_shown = false;
};

/// All of the file's nodes, in order, with one of `poses` each. Those of the chosen scene are
/// shown, else those of the default one, else of the first; a file without scenes shows all its
/// nodes.
std::vector<Node> read_nodes(Document& document, std::span<const Pose> poses);

}  // namespace lambent::gltf
