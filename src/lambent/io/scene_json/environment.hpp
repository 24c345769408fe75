#pragma once

#include "lambent/io/scene_json/named_files.hpp"
#include "lambent/scene/environment.hpp"

namespace lambent::scene_json {

Environment read_environment(const JsonValue& object, const NamedFiles& files);

}  // namespace lambent::scene_json
