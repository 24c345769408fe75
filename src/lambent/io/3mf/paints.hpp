// The properties that 3MF gives to the corners of triangles: base materials, colours and textures.
#pragma once

#include "lambent/io/3mf/part.hpp"
#include "lambent/io/mesh/texture_files.hpp"
#include "lambent/scene/material.hpp"

namespace lambent::three_mf {

/// What one entry of a property group makes of a corner.
struct Paint {
  uint32_t material = 0;  ///< The first is plain grey.
  std::optional<Vec4> color;
  std::optional<Vec2> uv;
};

/// Reads a group when it is first used. It throws InputError with the reason alone.
class Paints {
 public:
  Paints(std::string model_name, Repairs& repairs);

  const std::vector<Paint>& group(Part& part, uint32_t id);
  /// Loads the textures, and throws as `load_textures` does.
  std::vector<Material> finish(const std::filesystem::path& package, const LoadOptions& options) &&;

 private:
  std::vector<Paint> read_base_materials(pugi::xml_node group);
  std::vector<Paint> read_texture_coordinates(Part& part, pugi::xml_node group);
  std::vector<Paint> read_composites(Part& part, pugi::xml_node group);
  std::vector<Paint> read_layers(Part& part, pugi::xml_node group);
  const std::vector<Paint>& simpler_group(Part& part, uint32_t id, pugi::xml_node user);
  Vec4 color_of(const Paint& paint) const;
  uint32_t add(Material material);

  Repairs& repairs_;
  std::map<pugi::xml_node, std::vector<Paint>> groups_;
  std::vector<Material> materials_;
  std::vector<TextureRequest> requests_;
  std::vector<std::pair<uint32_t, Texture>> textures_;  ///< For each request, with its material.
};

}  // namespace lambent::three_mf
