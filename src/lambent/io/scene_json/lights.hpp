#pragma once

#include "lambent/io/json/json_value.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent::scene_json {

/// Adds an element of `lights` to the scene.
void add_light(const JsonValue& object, Scene& scene);

}  // namespace lambent::scene_json
