// The compressed buffer views of EXT_meshopt_compression and KHR_meshopt_compression.
#pragma once

#include "lambent/io/json/json_value.hpp"

namespace lambent::gltf {

/// The size of what `decode_meshopt` gives.
uint64_t meshopt_size(const JsonValue& extension, std::string_view compressed);

/// The bytes that `compressed` stands for, as laid out by a view's meshopt `extension`.
std::string decode_meshopt(const JsonValue& extension, std::string_view compressed);

}  // namespace lambent::gltf
