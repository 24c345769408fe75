#pragma once

#include "lambent/io/json/json_value.hpp"
#include "lambent/scene/camera.hpp"

namespace lambent::scene_json {

Camera read_camera(const JsonValue& object);

}  // namespace lambent::scene_json
