// A few bytes of glTF can use a large mesh again, so a scene's size is counted before it is built.
#pragma once

#include "lambent/io/gltf/primitives.hpp"
#include "lambent/io/scene_size.hpp"

namespace lambent::gltf {

/// Reads counts, and no elements. Its methods take a node with a mesh, and fail at a limit.
class Census {
 public:
  Census(const Document& document, Accessors& accessors)
      : accessors_(accessors), meshes_(document, "meshes") {}

  /// A new copy of the node's mesh.
  void add_shape(const JsonValue& node, const Deformation& deformation);
  void add_instances(const JsonValue& node);
  const SceneSize& size() const { return size_; }

 private:
  struct MeshCost {
    SceneSize size;
    uint64_t json_values = 0;  ///< Each copy reads them again.
    uint64_t morphed_vertices = 0;
    uint64_t skinned_vertices = 0;  ///< Once for each set of joints.
  };

  const MeshCost& cost_of(const JsonValue& node);
  void add_primitive(const JsonValue& primitive, MeshCost& cost);

  Accessors& accessors_;
  Collection<MeshCost> meshes_;
  SceneSize size_;
  uint64_t json_values_ = 0;
  uint64_t deformations_ = 0;
};

}  // namespace lambent::gltf
