#pragma once

#include "lambent/io/scene_json/named_files.hpp"

namespace lambent::scene_json {

/// Fails if the images that a scene's materials name are past the limit on texels. It reads their
/// headers alone, and leaves every other mistake to the reading of the materials.
void check_texel_count(const JsonValue& root, const NamedFiles& files);

}  // namespace lambent::scene_json
