#include "lambent/io/gltf/primitives.hpp"

#include <fmt/core.h>

#include "lambent/io/gltf/topology.hpp"

namespace lambent::gltf {
namespace {

bool is_finite(Vec2 uv) { return std::isfinite(uv.x) && std::isfinite(uv.y); }

// Reads the attributes of the vertices that a primitive needs.
struct AttributeReader {
  JsonValue attributes;
  uint32_t vertex_count;
  std::span<const uint32_t> needed;
  Accessors& accessors;

  /// Empty if the primitive lacks the attribute.
  template <class Vector>
  std::vector<Vector> read(std::string_view name,
                           Vector (Accessor::*element)(uint32_t) const) const {
    const std::optional<JsonValue> reference = attributes.find(name);
    if (!reference) return {};
    const Accessor& accessor = accessors.vectors(*reference, sizeof(Vector) / sizeof(float));
    if (accessor.count() != vertex_count) {
      reference->fail(
          fmt::format("has {} elements for {} positions", accessor.count(), vertex_count));
    }
    std::vector<Vector> values;
    values.reserve(needed.size());
    for (const uint32_t vertex : needed) values.push_back((accessor.*element)(vertex));
    return values;
  }
};

// Exporters write NaN for the normals of degenerate faces, which is no reason to refuse a model.
template <class Vector>
void zero_if_not_finite(std::vector<Vector>& values, std::string_view what, Document& document) {
  bool found = false;
  for (Vector& value : values) {
    if (is_finite(value)) continue;
    value = {};
    found = true;
  }
  if (found) document.warn(fmt::format("{} that are not finite are taken as zero", what));
}

}  // namespace

Mesh read_primitive(const JsonValue& primitive, Accessors& accessors, Document& document) {
  const JsonValue attributes = primitive.at("attributes");
  const std::optional<JsonValue> position = attributes.find("POSITION");
  if (!position) {
    document.warn("primitives without positions are skipped");
    return {};
  }
  const Accessor& positions = accessors.vectors(*position, 3);
  Topology topology = read_topology(primitive, positions, accessors, document);
  if (topology.triangles.empty()) return {};

  const AttributeReader reader{attributes, positions.count(), topology.vertices, accessors};
  Mesh mesh{.positions = reader.read("POSITION", &Accessor::vec3),
            .normals = reader.read("NORMAL", &Accessor::vec3),
            .uvs = reader.read("TEXCOORD_0", &Accessor::vec2),
            .triangles = std::move(topology.triangles)};
  for (size_t i = 0; i < mesh.positions.size(); ++i) {
    if (is_finite(mesh.positions[i])) continue;
    position->fail(fmt::format("vertex {} is not finite", topology.vertices[i]));
  }
  zero_if_not_finite(mesh.normals, "normals", document);
  zero_if_not_finite(mesh.uvs, "texture coordinates", document);

  if (attributes.find("COLOR_0")) document.warn("vertex colours are ignored");
  if (primitive.find("targets")) document.warn("morph targets are ignored");
  return mesh;
}

}  // namespace lambent::gltf
