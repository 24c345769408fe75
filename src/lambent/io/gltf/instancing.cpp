#include "lambent/io/gltf/instancing.hpp"

#include <fmt/core.h>

namespace lambent::gltf {
namespace {

constexpr std::string_view instancing_extension = "EXT_mesh_gpu_instancing";

Transform rotation_by(Vec4 quaternion) {
  return Transform::rotation(Quaternion{quaternion.x, quaternion.y, quaternion.z, quaternion.w});
}

}  // namespace

// An application's own attributes count too, and may be the only ones.
uint32_t count_copies(const JsonValue& node, Accessors& accessors) {
  const std::optional<JsonValue> extension = find_extension(node, instancing_extension);
  if (!extension) return 1;
  std::optional<uint32_t> count;
  for (const auto& [name, reference] : extension->at("attributes").members()) {
    const Accessor& accessor = accessors.get(reference);
    accessor.expect_data(reference);
    if (count) accessor.expect_count(*count, "instances", reference);
    count = accessor.count();
  }
  return count.value_or(1);
}

std::vector<Transform> read_copies(const JsonValue& node, Accessors& accessors) {
  const std::optional<JsonValue> extension = find_extension(node, instancing_extension);
  if (!extension) return {Transform{}};
  const JsonValue attributes = extension->at("attributes");
  const auto find = [&](std::string_view name, uint32_t component_count) {
    const std::optional<JsonValue> reference = attributes.find(name);
    return reference ? &accessors.vectors(*reference, component_count) : nullptr;
  };
  const Accessor* translations = find("TRANSLATION", 3);
  const Accessor* rotations = find("ROTATION", 4);
  const Accessor* scales = find("SCALE", 3);

  std::vector<Transform> copies(count_copies(node, accessors));
  for (uint32_t i = 0; i < copies.size(); ++i) {
    Transform& copy = copies[i];
    if (scales != nullptr) copy = Transform::scaling(to_double(scales->vec3(i)));
    if (rotations != nullptr) copy = rotation_by(rotations->vec4(i)) * copy;
    if (translations != nullptr) copy.origin = to_double(translations->vec3(i));
    if (!is_finite(copy)) attributes.fail(fmt::format("instance {} has no finite transform", i));
  }
  return copies;
}

}  // namespace lambent::gltf
