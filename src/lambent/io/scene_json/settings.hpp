#pragma once

#include "lambent/io/json/json_value.hpp"
#include "lambent/scene/settings.hpp"

namespace lambent::scene_json {

/// The `render` object. Its keys, types and ranges all come from `for_each_setting`.
/// They take the place of those in `settings`.
Settings read_settings(const JsonValue& object, Settings settings);

}  // namespace lambent::scene_json
