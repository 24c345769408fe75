// What a file says of one material, under FBX's names in lower case.
#pragma once

#include <assimp/scene.h>

#include <map>

#include "lambent/io/assimp/helper/fbx_document.hpp"

namespace lambent::assimp {

struct Properties {
  struct Texture {
    std::string file;
    std::string_view embedded;  ///< The picture's bytes, if the model holds them.
    Vec2 scale{1, 1}, offset{0, 0};
    double rotation = 0;  ///< In radians.
    std::string_view wrap_u = "repeat", wrap_v = "repeat";
    uint32_t uv_set = 0;
    bool has_more_layers = false;
  };

  std::string name;
  std::map<std::string, Vec3d> values;  ///< A single number is repeated.
  std::map<std::string, Texture> textures;

  double number(const std::string& key, double otherwise) const { return color(key, otherwise).x; }
  Vec3d color(const std::string& key, double otherwise) const {
    const auto found = values.find(key);
    return found != values.end() && is_finite(found->second) ? found->second
                                                             : Vec3d::all(otherwise);
  }
};

/// Of a mesh from COLLADA.
Properties properties_of(const aiMesh& mesh, const aiScene& scene);
/// `uv_sets` are the names of those that the mesh has.
Properties properties_of(const fbx::Object& material, const fbx::Document& document,
                         const std::vector<std::string>& uv_sets);

}  // namespace lambent::assimp
