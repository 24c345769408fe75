#pragma once

#include "lambent/io/scene_json/material_table.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent::scene_json {

/// Adds one element of `shapes`: a sphere, or a mesh and its instance.
void add_shape(const JsonValue& object, MaterialTable& materials, Scene& scene);

}  // namespace lambent::scene_json
