#include "lambent/io/assimp/helper/properties.hpp"

#include <algorithm>

#include "lambent/io/mesh/words.hpp"

namespace lambent::assimp {
namespace {

std::string_view wrap_of(aiTextureMapMode mode) {
  if (mode == aiTextureMapMode_Wrap) return "repeat";
  return mode == aiTextureMapMode_Mirror ? "mirror" : "clamp";
}

std::optional<Properties::Texture> texture_of(const aiMaterial& material, aiTextureType type,
                                              const aiMesh& mesh, const aiScene& scene) {
  aiString file;
  uint32_t set = 0;
  std::array modes{aiTextureMapMode_Wrap, aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
  if (material.GetTexture(type, 0, &file, nullptr, &set, nullptr, nullptr, modes.data()) !=
      AI_SUCCESS)
    return std::nullopt;
  aiUVTransform uv;
  material.Get(AI_MATKEY_UVTRANSFORM(type, 0), uv);
  Properties::Texture texture{.file = file.C_Str(),
                              .scale = {uv.mScaling.x, uv.mScaling.y},
                              .offset = {uv.mTranslation.x, uv.mTranslation.y},
                              .rotation = uv.mRotation,
                              .wrap_u = wrap_of(modes[0]),
                              .wrap_v = wrap_of(modes[1]),
                              .uv_set = mesh.HasTextureCoords(set) ? set : 0};
  // A height of 0 marks the bytes of a file, whose number is the width.
  if (const aiTexture* held = scene.GetEmbeddedTexture(file.C_Str());
      held != nullptr && held->mHeight == 0)
    texture.embedded = {reinterpret_cast<const char*>(held->pcData), held->mWidth};
  return texture;
}

Properties::Texture texture_of(const fbx::Object& object, const fbx::Document& document,
                               const std::vector<std::string>& uv_sets) {
  const auto pair = [&](const char* property, const char* older, double otherwise) {
    const fbx::Record& record = (*object.record)[older];
    const auto at = [&](size_t i) {
      const double old = record.values.empty() ? otherwise : record.number(i);
      return static_cast<float>(
          object.properties.contains(property) ? object.number(property, old, {}, i) : old);
    };
    return Vec2{at(0), at(1)};
  };
  const auto wrap = [&](const char* key) {
    return object.number(key, 0) == 1 ? "clamp" : "repeat";
  };
  const auto set = std::ranges::find(uv_sets, object.text("UVSet"));
  const std::string_view file = fbx::file_of(object);
  return {.file = std::string(file),
          .embedded = document.embedded(object),
          .scale = pair("Scaling", "ModelUVScaling", 1),
          .offset = pair("Translation", "ModelUVTranslation", 0),
          .rotation = radians(object.number("Rotation", 0, {}, 2)),
          .wrap_u = wrap("WrapModeU"),
          .wrap_v = wrap("WrapModeV"),
          .uv_set = set != uv_sets.end() ? static_cast<uint32_t>(set - uv_sets.begin()) : 0};
}

void add_values(const fbx::Object& object, Properties& properties) {
  for (const auto& [name, record] : object.properties) {
    const bool is_triple = record->values.size() >= fbx::Object::first_value + 3;
    properties.values[in_lower_case(name)] =
        is_triple ? object.vector(name, 0) : Vec3d::all(object.number(name, 0));
  }
}

}  // namespace

Properties properties_of(const aiMesh& mesh, const aiScene& scene) {
  const aiMaterial& material = *scene.mMaterials[mesh.mMaterialIndex];
  Properties properties{material.GetName().C_Str()};
  const auto add_color = [&](const char* name, const char* key, uint32_t type, uint32_t index) {
    if (aiColor3D color; material.Get(key, type, index, color) == AI_SUCCESS)
      properties.values[name] = {color.r, color.g, color.b};
  };
  const auto add_number = [&](const char* name, const char* key, uint32_t type, uint32_t index) {
    if (float value = 0; material.Get(key, type, index, value) == AI_SUCCESS)
      properties.values[name] = Vec3d::all(value);
  };
  add_color("diffusecolor", AI_MATKEY_COLOR_DIFFUSE);
  add_color("emissivecolor", AI_MATKEY_COLOR_EMISSIVE);
  add_number("shininessexponent", AI_MATKEY_SHININESS);
  add_number("opacity", AI_MATKEY_OPACITY);
  int model = aiShadingMode_Gouraud;
  material.Get(AI_MATKEY_SHADING_MODEL, model);
  if (model == aiShadingMode_Phong || model == aiShadingMode_Blinn)
    add_color("specularcolor", AI_MATKEY_COLOR_SPECULAR);
  for (const auto& [name, type] : {std::pair("diffusecolor", aiTextureType_DIFFUSE),
                                   std::pair("specularcolor", aiTextureType_SPECULAR),
                                   std::pair("emissivecolor", aiTextureType_EMISSIVE),
                                   std::pair("transparencyfactor", aiTextureType_OPACITY),
                                   std::pair("normalmap", aiTextureType_NORMALS)}) {
    if (const auto texture = texture_of(material, type, mesh, scene))
      properties.textures[name] = *texture;
  }
  return properties;
}

Properties properties_of(const fbx::Object& material, const fbx::Document& document,
                         const std::vector<std::string>& uv_sets) {
  Properties properties{std::string(material.name)};
  if (material.defaults != nullptr) add_values(*material.defaults, properties);
  // The template may be that of a shinier material in the same file.
  if (in_lower_case((*material.record)["ShadingModel"].text()) == "lambert")
    properties.values.erase("specularcolor");
  add_values(material, properties);
  if (!material.properties.contains("Opacity")) {
    const Vec3d through =
        properties.color("transparentcolor", 0) * properties.number("transparencyfactor", 1);
    properties.values["opacity"] = Vec3d::all(1 - (through.x + through.y + through.z) / 3);
  }
  for (const auto& [source, slot] : material.sources) {
    const std::vector<const fbx::Object*> layers =
        source->record->name == "Texture" ? std::vector{source} : source->children("Texture");
    if (layers.empty() || fbx::file_of(*layers[0]).empty()) continue;
    Properties::Texture texture = texture_of(*layers[0], document, uv_sets);
    texture.has_more_layers = layers.size() > 1;
    properties.textures.emplace(in_lower_case(slot), std::move(texture));
  }
  return properties;
}

}  // namespace lambent::assimp
