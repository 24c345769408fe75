#pragma once

#include "lambent/scene/scene.hpp"

namespace lambent::scene_json {

/// Each is one line of JSON, as a scene file has it under "camera" or "render".
std::string camera_text(const Camera& camera);
std::string settings_text(const Settings& settings);

}  // namespace lambent::scene_json
