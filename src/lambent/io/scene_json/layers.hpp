#pragma once

#include "lambent/io/scene_json/fields.hpp"

namespace lambent::scene_json {

/// Reads the objects within a `pbr` material. To name a layer is to turn it fully on.
void read_layers(const Fields& material, MetallicRoughness& surface);

}  // namespace lambent::scene_json
