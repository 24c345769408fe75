// The kinds of number that accessors are made of.
#pragma once

#include "lambent/io/json/json_value.hpp"

namespace lambent::gltf {

struct ComponentType {
  uint32_t code;  ///< OpenGL's, which glTF uses.
  uint32_t size;  ///< In bytes.
  bool can_index;
  /// A double holds every value of every type exactly.
  double (*read)(const char* bytes);
  /// Integers map to [0, 1] or [-1, 1].
  double (*read_normalized)(const char* bytes);
};

const ComponentType& read_component_type(const JsonValue& code);

}  // namespace lambent::gltf
