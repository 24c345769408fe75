#include "lambent/io/gltf/draco.hpp"

#include <draco/compression/decode.h>
#include <fmt/core.h>

#include "lambent/base/names.hpp"

namespace lambent::gltf {
namespace {

const ComponentType& component_type_of(const draco::PointAttribute& attribute,
                                       const JsonValue& id) {
  switch (attribute.data_type()) {
    case draco::DT_INT8: return component_type(ComponentCode::int8);
    case draco::DT_UINT8: return component_type(ComponentCode::uint8);
    case draco::DT_INT16: return component_type(ComponentCode::int16);
    case draco::DT_UINT16: return component_type(ComponentCode::uint16);
    case draco::DT_UINT32: return component_type(ComponentCode::uint32);
    case draco::DT_FLOAT32: return component_type(ComponentCode::float32);
    default: id.fail("the attribute's numbers are of a type that glTF lacks");
  }
}

// Draco stores equal values once, and maps each point to its value.
PackedArray unpack_attribute(const draco::Mesh& mesh, const JsonValue& id) {
  const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(id.integer(0, UINT32_MAX));
  if (attribute == nullptr) id.fail("the compressed mesh has no such attribute");
  PackedArray array{.type = &component_type_of(*attribute, id),
                    .component_count = attribute->num_components(),
                    .count = mesh.num_points()};
  const size_t element_size = size_t{array.component_count} * array.type->size;
  array.bytes.reserve(array.count * element_size);
  for (draco::PointIndex point(0); point < array.count; ++point) {
    const draco::AttributeValueIndex value = attribute->mapped_index(point);
    if (value.value() >= attribute->size()) id.fail("the compressed attribute is damaged");
    array.bytes.append(reinterpret_cast<const char*>(attribute->GetAddress(value)), element_size);
  }
  return array;
}

PackedArray unpack_indices(const draco::Mesh& mesh, const JsonValue& extension) {
  static_assert(sizeof(draco::Mesh::Face) == 3 * sizeof(uint32_t));
  if (mesh.num_faces() > UINT32_MAX / 3) extension.fail("there are too many triangles");
  PackedArray array{.type = &component_type(ComponentCode::uint32),
                    .component_count = 1,
                    .count = 3 * mesh.num_faces()};
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
    array.bytes.append(reinterpret_cast<const char*>(&mesh.face(face)), sizeof(draco::Mesh::Face));
  }
  return array;
}

std::unique_ptr<draco::Mesh> decode(const JsonValue& extension, std::string_view compressed) {
  draco::DecoderBuffer buffer;
  buffer.Init(compressed.data(), compressed.size());
  std::string reason;
  try {
    auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (result.ok()) return std::move(result).value();
    reason = result.status().error_msg_string();
  } catch (const std::exception& error) {
    // Draco allocates on the word of counts within its stream, which it offers no way to see first.
    reason = error.what();
  }
  extension.fail(fmt::format("cannot decode the compressed mesh: {}", in_quotes(reason)));
}

}  // namespace

DracoMesh decode_draco(const JsonValue& extension, std::string_view compressed) {
  const std::unique_ptr<draco::Mesh> mesh = decode(extension, compressed);
  DracoMesh result{.indices = unpack_indices(*mesh, extension)};
  for (const auto& [name, id] : extension.at("attributes").members()) {
    result.attributes.emplace(name, unpack_attribute(*mesh, id));
  }
  return result;
}

}  // namespace lambent::gltf
