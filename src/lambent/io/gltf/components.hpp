// The kinds of number that accessors are made of.
#pragma once

#include "lambent/io/json/json_value.hpp"

namespace lambent::gltf {

/// OpenGL's constants, which glTF uses.
enum class ComponentCode : uint16_t { int8 = 5120, uint8, int16, uint16, uint32 = 5125, float32 };

struct ComponentType {
  ComponentCode code;
  uint32_t size;  ///< In bytes.
  bool can_index;
  /// A double holds every value of every type exactly.
  double (*read)(const char* bytes);
  /// Integers map to [0, 1] or [-1, 1].
  double (*read_normalized)(const char* bytes);
};

const ComponentType& component_type(ComponentCode code);
const ComponentType& read_component_type(const JsonValue& code);

/// Elements without gaps between them, as a decoder leaves them.
struct PackedArray {
  const ComponentType* type = nullptr;
  uint32_t component_count = 0;
  uint32_t count = 0;
  std::string bytes;
};

}  // namespace lambent::gltf
