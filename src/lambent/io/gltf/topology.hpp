// Which vertices a primitive joins into triangles.
#pragma once

#include "lambent/io/gltf/accessors.hpp"
#include "lambent/io/gltf/draco.hpp"
#include "lambent/scene/shapes.hpp"

namespace lambent::gltf {

/// The accessors that it returns last as long as it does.
class PrimitiveArrays {
 public:
  PrimitiveArrays(JsonValue primitive, Accessors& accessors);

  const JsonValue& json() const { return primitive_; }
  bool is_compressed() const { return draco_ != nullptr; }

  std::optional<Accessor> indices() const;
  /// The attribute must exist. Its number of components is for the caller to check.
  Accessor attribute(std::string_view name) const;

 private:
  JsonValue primitive_;
  Accessors& accessors_;
  std::shared_ptr<const DracoMesh> draco_;
};

struct Topology {
  uint32_t position_count = 0;      ///< The number of elements in every attribute accessor.
  std::vector<uint32_t> vertices;   ///< The indices of the elements that the primitive uses.
  std::vector<Triangle> triangles;  ///< These index `vertices`.

  /// The needed elements of an attribute. Errors name `reference`.
  template <class Vector>
  std::vector<Vector> gather(const Accessor& accessor, const JsonValue& reference,
                             Vector (Accessor::*element)(uint32_t) const) const {
    accessor.expect_count(position_count, "positions", reference);
    std::vector<Vector> values;
    values.reserve(vertices.size());
    for (const uint32_t vertex : vertices) values.push_back((accessor.*element)(vertex));
    return values;
  }
};

enum class PrimitiveKind : uint8_t { points, lines, triangles };

PrimitiveKind kind_of(const JsonValue& primitive);

struct PrimitiveSize {
  uint64_t triangles = 0;
  uint64_t vertices = 0;
};

/// Estimates the size of `read_topology`'s result from the counts alone.
PrimitiveSize measure(const JsonValue& primitive, Accessors& accessors);

/// The primitive must have positions, and not be of lines.
Topology read_topology(const PrimitiveArrays& arrays, Document& document);

}  // namespace lambent::gltf
