#pragma once

#include "lambent/base/transform.hpp"
#include "lambent/io/json/json_value.hpp"

namespace lambent::scene_json {

/// The `transform` of a shape or model; the identity if it has none.
Transform read_transform_of(const JsonValue& owner);

}  // namespace lambent::scene_json
