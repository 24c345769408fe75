// From a glTF primitive to a Mesh, posed by its morph targets and its skin.
#pragma once

#include "lambent/geometry/deformation.hpp"
#include "lambent/io/gltf/nodes.hpp"
#include "lambent/io/gltf/textures.hpp"
#include "lambent/io/gltf/topology.hpp"

namespace lambent::gltf {

/// A skin in its present pose.
struct Skin {
  /// Posed vertices are relative to this point, so that floats suffice far from the origin.
  Vec3d anchor;
  std::vector<Transform> joints;  ///< From the bind pose to the present one. Never empty.
};

Skin read_skin(const JsonValue& json, std::span<const Node> nodes, Accessors& accessors);

bool has_joints(const JsonValue& primitive);

/// What a node does to the shape of its mesh.
struct Deformation {
  std::vector<double> weights;
  const Skin* skin = nullptr;

  bool skins(const JsonValue& primitive) const { return skin != nullptr && has_joints(primitive); }
};

/// Reads a primitive in two steps, so that the material of an empty one is never read.
class PrimitiveReader {
 public:
  /// The primitive must have positions, and not be of lines.
  PrimitiveReader(const JsonValue& primitive, Accessors& accessors, Document& document);

  bool is_empty() const {
    return kind_of(arrays_.json()) == PrimitiveKind::points ? topology_.vertices.empty()
                                                            : topology_.triangles.empty();
  }
  /// The geometry, without name or material. Triangles with a corner that is not finite are left
  /// out, so there may be no positions. Points still need their radius.
  Mesh read(const UvSets& uv_sets, const Deformation& deformation) &&;

 private:
  template <class Vector>
  std::vector<Vector> read_attribute(std::string_view name,
                                     Vector (Accessor::*element)(uint32_t) const) const;
  std::vector<Vec2> read_uvs(const UvSets& uv_sets, uint8_t slot) const;
  std::vector<Vec4> read_colors() const;
  void repair_numbers(Mesh& mesh) const;

  Accessors& accessors_;
  Document& document_;
  JsonValue attributes_;
  PrimitiveArrays arrays_;
  Topology topology_;
};

}  // namespace lambent::gltf
