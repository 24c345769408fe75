#pragma once

#include "lambent/io/json/json_value.hpp"
#include "lambent/scene/edits.hpp"

namespace lambent::scene_json {

/// One property of each name that any part of this kind can have. Only their domains may be used.
std::span<const Property> possible_properties(PartKind kind);

/// The `edits` object. Which properties a part has is known only when they are applied.
Edits read_edits(const JsonValue& object);

}  // namespace lambent::scene_json
