// How a material scatters light: the core model and the extensions that add to it.
#pragma once

#include "lambent/io/gltf/textures.hpp"

namespace lambent::gltf {

/// KHR_materials_pbrSpecularGlossiness, which replaces the metallic-roughness model.
std::optional<JsonValue> find_specular_glossiness(const JsonValue& material);

/// KHR_materials_volume, if it describes a solid. Its thickness says no more than that: it stands
/// in for distances that a path tracer measures.
std::optional<JsonValue> find_solid(const JsonValue& material);

MetallicRoughness read_surface(const JsonValue& material, TextureReader& textures);

}  // namespace lambent::gltf
