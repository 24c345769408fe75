// The node hierarchy, flattened, and what a node carries besides its mesh: a camera, a light
// (KHR_lights_punctual) or many copies of that mesh (EXT_mesh_gpu_instancing).
#pragma once

#include "lambent/io/gltf/accessors.hpp"
#include "lambent/io/gltf/animations.hpp"
#include "lambent/scene/camera.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent::gltf {

struct Node {
  JsonValue json;
  Transform to_world;  ///< Finite if the node is in the scene and has a mesh, camera or light.
  std::vector<double> animated_weights;  ///< Of its mesh's morph targets; empty if not animated.
  bool is_in_scene = false;
  /// False if KHR_node_visibility hides it or an ancestor. That hides meshes and lights, but leaves
  /// cameras and joints at work.
  bool is_visible = true;
  std::shared_ptr<const Group> group;  ///< That it is in.

  bool is_shown() const { return is_in_scene && is_visible; }
};

/// All of the file's nodes, in order, with one of `poses` each. The scene is the chosen one, else
/// the default one, else the first; in a file without scenes it is all the nodes.
std::vector<Node> read_nodes(Document& document, std::span<const Pose> poses);

/// The node's camera, if it has one. Without a name it takes the node's.
std::optional<Camera> read_camera(const Node& node, Document& document);

bool has_light(const JsonValue& node);

/// Adds the node's light, if it has one. Without a name it takes the node's.
void add_light(const Node& node, Document& document, Scene& scene);

/// The size of the result of `read_copies`, without reading any transform.
uint32_t count_copies(const JsonValue& node, Accessors& accessors);

/// Where the copies lie in the node's own space. A node without the extension has one, unmoved.
std::vector<Transform> read_copies(const JsonValue& node, Accessors& accessors);

}  // namespace lambent::gltf
