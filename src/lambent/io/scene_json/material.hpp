#pragma once

#include "lambent/io/scene_json/textures.hpp"

namespace lambent::scene_json {

/// The result has no name: only the caller knows it.
Material read_material(const JsonValue& object, TextureReader& textures);

}  // namespace lambent::scene_json
