#pragma once

#include "lambent/io/scene_json/material_table.hpp"
#include "lambent/io/scene_json/scene_json.hpp"

namespace lambent::scene_json {

/// Places each element of `models` in the scene. A file is loaded once however often it is named.
void add_models(const JsonValue& array, const NamedFiles& files, const ModelReader& reader,
                MaterialTable& materials, Scene& scene);

}  // namespace lambent::scene_json
