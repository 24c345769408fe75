// What an MTL file says, before it is interpreted.
#pragma once

#include <map>

#include "lambent/io/mesh/texture_files.hpp"
#include "lambent/scene/material.hpp"

namespace lambent::obj {

/// What a statement is about. `Kd` and `map_Kd` are both about `diffuse`.
enum class Key : uint8_t {
  diffuse,
  specular,
  emission,
  transmission_filter,
  shininess,
  ior,
  dissolve,
  transparency,
  illumination,
  bump,
  normal,
  roughness,
  metallic,
  sheen,
  clearcoat,
  clearcoat_roughness,
  anisotropy,
  anisotropy_rotation,
};

struct Map {
  TextureRequest file;
  Texture texture;  ///< Its bitmap is loaded later, if the material is used.
  std::optional<Channel> channel;
  float bump_multiplier = 1;
};

struct MtlMaterial {
  std::string name;
  std::map<Key, Rgb> values;  ///< A single number is held as a grey.
  std::map<Key, Map> maps;
};

std::vector<MtlMaterial> parse_mtl(const std::filesystem::path& path, const WarningSink& warn);

}  // namespace lambent::obj
