// FBX and COLLADA know only Lambert and Phong. The programs that have physically based materials
// add properties of their own to those, which Assimp passes on under "$raw".
#include "lambent/io/assimp/helper/materials.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "lambent/base/names.hpp"
#include "lambent/io/mesh/words.hpp"

namespace lambent::assimp {
namespace {

/// A material's properties, by their keys in lower case. Assimp's own slots for textures are
/// renamed to look like FBX's: "#1|file", "#1|uvtrafo". Assimp drops some numbers of FBX, so those
/// come from the file.
class Properties {
 public:
  Properties(const aiMaterial& material, const fbx::Document* document) {
    for (const aiMaterialProperty* property :
         std::span(material.mProperties, material.mNumProperties)) {
      std::string key = in_lower_case(property->mKey.C_Str());
      if (key.starts_with("$raw.")) key.erase(0, 5);
      if (key.starts_with("$tex.")) key = fmt::format("#{}|{}", property->mSemantic, key.substr(5));
      if (property->mIndex == 0) properties_.emplace(key, property);
    }
    object_ = document != nullptr ? document->material(text("?mat.name")) : nullptr;
    if (object_ == nullptr) return;
    for (const auto& [name, record] : object_->properties)
      names_in_file_[in_lower_case(name)] = name;
  }

  bool has(const std::string& key) const {
    return properties_.contains(key) || names_in_file_.contains(key);
  }

  double number(const std::string& key, double otherwise, size_t component = 0) const {
    const auto found = properties_.find(key);
    if (found == properties_.end()) return number_in_file(key, otherwise, component);
    if (found->second->mType == aiPTI_String) return otherwise;
    const aiMaterialProperty& property = *found->second;
    const auto read = [&]<class T>(T value) -> double {
      if (property.mDataLength < sizeof value) return otherwise;
      std::memcpy(
          &value,
          property.mData + min(component, property.mDataLength / sizeof value - 1) * sizeof value,
          sizeof value);
      return std::isfinite(value) ? value : otherwise;
    };
    if (property.mType == aiPTI_Float) return read(float{});
    return property.mDataLength == 1 ? read(uint8_t{}) : read(int32_t{});
  }

  /// A single number is a grey.
  Vec3d color(const std::string& key, double otherwise) const {
    return {number(key, otherwise, 0), number(key, otherwise, 1), number(key, otherwise, 2)};
  }

  std::string text(const std::string& key) const {
    const auto found = properties_.find(key);
    // The text follows its length.
    return found != properties_.end() && found->second->mType == aiPTI_String
               ? found->second->mData + 4
               : "";
  }

 private:
  double number_in_file(const std::string& key, double otherwise, size_t component) const {
    const auto name = names_in_file_.find(key);
    const double value = name != names_in_file_.end()
                             ? object_->number(name->second, otherwise, {}, component)
                             : otherwise;
    return std::isfinite(value) ? value : otherwise;
  }

  std::map<std::string, const aiMaterialProperty*> properties_;
  const fbx::Object* object_ = nullptr;
  std::map<std::string, std::string_view> names_in_file_;
};

/// The property that holds an input's value, and the one that its texture is connected to.
struct Input {
  std::string value, map;
};

/// The names that one program gives to the inputs of its physically based material.
struct Shader {
  std::string prefix;
  Input color, weight, metallic, roughness;
  Input specular_color;       ///< Only in the model of specular and glossiness.
  std::string is_glossiness;  ///< A switch that inverts the roughness if it is 1.
  Input normal, emission, emission_weight, opacity, transmission, coat, coat_roughness;
  std::string ior, is_thin;
};

const std::vector<Shader>& shaders() {
  const auto both = [](const std::string& name) { return Input{name, name}; };
  const auto max = [](const std::string& name) { return Input{name, name + "_map"}; };
  const auto stingray = [](const std::string& name) { return Input{name, "tex_" + name + "_map"}; };
  static const std::vector<Shader> all{
      // 3ds Max's Physical Material.
      {.prefix = "3dsmax|parameters|",
       .color = max("base_color"),
       .weight = {"base_weight"},
       .metallic = max("metalness"),
       .roughness = max("roughness"),
       .is_glossiness = "roughness_inv",
       .normal = {"bump_map_amt", "bump_map"},
       .emission = max("emit_color"),
       .emission_weight = {"emission"},
       .opacity = max("cutout"),
       .transmission = max("transparency"),
       .coat = {"coating", "coat_map"},
       .coat_roughness = {"coat_roughness", "coat_rough_map"},
       .ior = "trans_ior",
       .is_thin = "thin_walled"},
      // Its PBR Material, with metalness and with specular.
      {.prefix = "3dsmax|main|",
       .color = {"basecolor", "base_color_map"},
       .metallic = max("metalness"),
       .roughness = max("roughness"),
       .is_glossiness = "useglossiness",
       .normal = {"bump_map_amt", "norm_map"},
       .emission = max("emit_color"),
       .opacity = max("opacity")},
      {.prefix = "3dsmax|main|",
       .color = {"basecolor", "base_color_map"},
       .roughness = max("glossiness"),
       .specular_color = max("specular"),
       .is_glossiness = "useglossiness",
       .normal = {"bump_map_amt", "norm_map"},
       .emission = max("emit_color"),
       .opacity = max("opacity")},
      // Maya's Stingray PBS, its and Arnold's Standard Surface, and OpenPBR.
      {.prefix = "maya|",
       .color = {"base_color", "tex_color_map"},
       .metallic = stingray("metallic"),
       .roughness = stingray("roughness"),
       .normal = stingray("normal"),
       .emission = stingray("emissive"),
       .emission_weight = {"emissive_intensity"},
       .opacity = {"opacity"}},
      {.prefix = "maya|",
       .color = both("basecolor"),
       .weight = {"base"},
       .metallic = both("metalness"),
       .roughness = both("specularroughness"),
       .normal = {"", "normalcamera"},
       .emission = both("emissioncolor"),
       .emission_weight = {"emission"},
       .opacity = both("opacity"),
       .transmission = both("transmission"),
       .coat = both("coat"),
       .coat_roughness = both("coatroughness"),
       .ior = "specularior",
       .is_thin = "thinwalled"},
      {.prefix = "maya|",
       .color = both("basecolor"),
       .weight = {"baseweight"},
       .metallic = both("basemetalness"),
       .roughness = both("specularroughness"),
       .normal = {"", "normalcamera"},
       .emission = both("emissioncolor"),
       .emission_weight = {"emissionluminance"},
       .opacity = both("geometryopacity"),
       .transmission = both("transmissionweight"),
       .coat = both("coatweight"),
       .coat_roughness = both("coatroughness"),
       .ior = "specularior",
       .is_thin = "geometrythinwalled"}};
  return all;
}

/// A classic slot, by its name in FBX and by Assimp's number for it.
struct Slot {
  std::string name;
  aiTextureType type;
};

class Converter {
 public:
  Converter(const aiMaterial& material, const Source& source, Reply& reply,
            std::map<std::string, size_t>& images)
      : properties_(material, source.fbx),
        name_(properties_.text("?mat.name")),
        source_(source),
        reply_(reply),
        images_(images) {}

  Json convert() {
    const auto has_inputs = [&](const Shader& shader) {
      const Input& own =
          shader.specular_color.value.empty() ? shader.metallic : shader.specular_color;
      const auto has = [&](const Input& input) {
        return properties_.has(shader.prefix + input.value) ||
               properties_.has(shader.prefix + input.map + "|file");
      };
      return has(shader.color) && has(own);
    };
    const auto shader = std::ranges::find_if(shaders(), has_inputs);
    Json material = shader != shaders().end() ? physically_based(*shader) : classic();
    material["name"] = name_;
    material["alpha_mode"] = "blend";
    for (const char* slot :
         {"#9", "3dsmax|parameters|displacement_map", "3dsmax|main|displacement_map"}) {
      if (properties_.has(slot + std::string("|file")))
        reply_.warnings.insert("displacement maps are ignored");
    }
    return material;
  }

 private:
  size_t image_for(const std::string& file) {
    const auto [entry, is_new] = images_.try_emplace(file);
    if (!is_new) return entry->second;
    Json image{{"name", file}, {"from", 0}, {"material", name_}};
    const aiTexture* embedded = source_.scene.GetEmbeddedTexture(file.c_str());
    // A height of 0 marks the bytes of a file, whose number is the width.
    if (embedded != nullptr && embedded->mHeight == 0 && embedded->mWidth > 0) {
      image["bytes"] = reply_.store(
          std::span(reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth));
    }
    if (embedded != nullptr) image["name"] = embedded->mFilename.C_Str();
    return entry->second = reply_.add("images", std::move(image));
  }

  /// Null if the slot has none.
  Json texture(const std::string& slot) {
    const std::string file = properties_.text(slot + "|file");
    if (file.empty()) return {};
    const auto transform = [&](size_t i, double otherwise) {
      return properties_.number(slot + "|uvtrafo", otherwise, i);
    };
    const double cosine = std::cos(transform(4, 0));
    const double sine = std::sin(transform(4, 0));
    const double scale_u = transform(2, 1);
    const double scale_v = transform(3, 1);
    const auto wrap = [&](const char* key) {
      const double mode = properties_.number(slot + key, aiTextureMapMode_Wrap);
      return mode == double{aiTextureMapMode_Wrap}     ? "repeat"
             : mode == double{aiTextureMapMode_Mirror} ? "mirror"
                                                       : "clamp";
    };
    const double set = properties_.number(slot + "|uvwsrc", 0);
    if (set > 1)
      reply_.warnings.insert("a material may use two UV sets; textures on a third use the first");
    return {{"image", image_for(file)},
            {"transform",
             {scale_u * cosine, scale_u * sine, -scale_v * sine, scale_v * cosine, transform(0, 0),
              transform(1, 0)}},
            {"wrap_u", wrap("|mapmodeu")},
            {"wrap_v", wrap("|mapmodev")},
            {"uv_set", set == 1 ? 1 : 0}};
  }

  /// Only Assimp's own slot has the first layer of a layered texture.
  Json texture(const Slot& slot) {
    Json found = texture(slot.name);
    return found.is_null() ? texture(fmt::format("#{}", static_cast<int>(slot.type))) : found;
  }

  /// Both 3ds Max and Stingray keep a switch beside each map.
  Json texture(const Shader& shader, const Input& input) {
    const std::string& map = input.map;
    const std::string its_switch = map.starts_with("tex_") ? "use_" + map.substr(4) : map + "_on";
    return map.empty() || properties_.number(shader.prefix + its_switch, 1) == 0
               ? Json()
               : texture(shader.prefix + map);
  }

  // In these programs a texture takes the place of the value.
  static Json color_input(Vec3d value, const Json& map, double weight = 1) {
    if (map.is_null()) return to_json(value * weight);
    return {{"texture", map}, {"value", to_json(Vec3d::all(weight))}};
  }

  static Json number_input(double value, Json map, bool is_inverted = false) {
    const double plain = is_inverted ? 1 - value : value;
    if (map.is_null()) return plain;
    map["channel"] = "luminance";
    return {{"texture", map},
            {"value", is_inverted ? 0 : 1},
            {"low", is_inverted ? 1 : 0},
            {"plain", plain}};
  }

  /// Exporters name the colour's texture again to ask for its alpha, also where that is all opaque.
  /// Without a map, a mask in that alpha cuts holes all the same.
  static Json opacity_input(double value, Json map, const Json& color_map) {
    if (map.is_null() && color_map.is_null()) return value;
    const bool is_implied = map.is_null();
    if (is_implied) map = color_map;
    const bool is_color = !color_map.is_null() && map["image"] == color_map["image"];
    map["channel"] = is_implied ? "mask_in_alpha" : is_color ? "alpha" : "alpha_or_luminance";
    return {{"texture", map}, {"value", is_implied ? value : 1}, {"plain", value}};
  }

  static void set_normal_map(const Json& map, double scale, Json& material) {
    if (!map.is_null())
      material["normal"] = {{"texture", map}, {"scale", scale}, {"may_hold_heights", true}};
  }

  Json physically_based(const Shader& shader) {
    const auto value = [&](const std::string& name, double otherwise) {
      return properties_.number(shader.prefix + name, otherwise);
    };
    const auto number = [&](const Input& input, double otherwise, bool is_inverted = false) {
      return number_input(value(input.value, otherwise), texture(shader, input), is_inverted);
    };
    const auto color = [&](const Input& input, double otherwise, double weight) {
      return color_input(properties_.color(shader.prefix + input.value, otherwise),
                         weight > 0 ? texture(shader, input) : Json(), weight);
    };
    Json surface{
        {"metallic", number(shader.metallic, 0)},
        {"roughness", number(shader.roughness, 0.5, value(shader.is_glossiness, 0) == 1)},
        {"ior", value(shader.ior, 1.5)},
        {"transmission", number(shader.transmission, 0)},
        {"thin_walled", value(shader.is_thin, 0) != 0},
        {"clearcoat",
         {{"weight", number(shader.coat, 0)}, {"roughness", number(shader.coat_roughness, 0)}}}};
    if (!shader.specular_color.value.empty()) {
      surface["ior"] = 1000;  // The specular colour then decides alone what is reflected.
      surface["specular_color"] = color(shader.specular_color, 0.04, 1);
    }
    // OpenPBR's emission is in nits, of which a thousand make white.
    const double emission_unit = shader.emission_weight.value.ends_with("luminance") ? 1e-3 : 1;
    Json material{
        {"pbr", surface},
        {"color", color(shader.color, 0.8,
                        surface["transmission"] == 0 ? value(shader.weight.value, 1) : 1)},
        {"emission",
         color(shader.emission, 0, value(shader.emission_weight.value, 1) * emission_unit)},
        {"opacity", opacity_input(value(shader.opacity.value, 1), texture(shader, shader.opacity),
                                  texture(shader, shader.color))}};
    set_normal_map(texture(shader, shader.normal), value(shader.normal.value, 1), material);
    if (material.contains("normal"))
      material["normal"]["flips_green"] =
          properties_.number("3dsmax|settings|normal_flip_green", 0) != 0;
    return material;
  }

  /// Blender's shininess is 100 (1 - roughness)^2, and its reflection factor is the metalness.
  Json blenders_surface() {
    const double roughness = 1 - std::sqrt(max(properties_.number("$mat.shininess", 25), 0.0)) / 10;
    return {{"metallic",
             number_input(properties_.number("$mat.reflectivity", 0), texture("reflectionfactor"))},
            {"roughness", number_input(roughness, texture("shininessexponent"))},
            {"specular", 4 * properties_.number("$mat.shinpercent", 0.25)}};
  }

  /// Null if it has no highlight. As for OBJ, a specular colour of a half is the usual amount, and
  /// the exponent is matched as by Walter et al. 2007.
  Json phong_surface() {
    const double model = properties_.number("$mat.shadingm", aiShadingMode_Gouraud);
    const bool is_shiny = model == double{aiShadingMode_Phong} ||
                          model == double{aiShadingMode_Blinn} ||
                          (source_.fbx != nullptr && properties_.has("$clr.specular"));
    if (!is_shiny) return {};
    const Json map = texture(Slot{"specularcolor", aiTextureType_SPECULAR});
    const Vec3d color = map.is_null() ? properties_.color("$clr.specular", 0) : Vec3d::all(1);
    const double amount = 2 * max_component(color) * properties_.number("$mat.shinpercent", 1);
    if (!(amount > 0)) return {};
    return {
        {"metallic", 0},
        {"roughness", std::pow(2 / (max(properties_.number("$mat.shininess", 20), 0.0) + 2), 0.25)},
        {"specular", amount},
        {"specular_color", color_input(color / max_component(color), map)}};
  }

  Json classic() {
    const Json color_map = texture(Slot{"diffusecolor", aiTextureType_DIFFUSE});
    Json opacity_map = texture(Slot{"transparencyfactor", aiTextureType_OPACITY});
    if (opacity_map.is_null()) opacity_map = texture("transparentcolor");
    // Exporters disagree on which end is opaque, and nobody exports a material that cannot be seen.
    const double opacity = properties_.number("$mat.opacity", 1);
    const Json emission_map = texture(Slot{"emissivecolor", aiTextureType_EMISSIVE});
    Json material{
        {"color", color_input(properties_.color("$clr.diffuse", 0.8), color_map)},
        {"emission",
         color_input(properties_.color("$clr.emissive", 0), emission_map,
                     emission_map.is_null() ? 1 : properties_.number("emissivefactor", 1))},
        {"opacity", opacity_input(opacity > 0 ? opacity : 1, opacity_map, color_map)}};
    const Json surface =
        source_.is_from_blender && source_.fbx != nullptr ? blenders_surface() : phong_surface();
    if (!surface.is_null()) material["pbr"] = surface;
    Json relief = texture(Slot{"normalmap", aiTextureType_NORMALS});
    if (relief.is_null()) relief = texture(Slot{"bump", aiTextureType_HEIGHT});
    const double strength = properties_.number("$mat.bumpscaling", 1);
    set_normal_map(relief, strength != 0 ? strength : 1, material);
    return material;
  }

  Properties properties_;
  std::string name_;
  const Source& source_;
  Reply& reply_;
  std::map<std::string, size_t>& images_;
};

/// Games keep masks in vertex colours. So those are taken for colours only if they are not all
/// black, and the material has no colour of its own.
bool has_colors(const aiMesh& mesh) {
  return mesh.HasVertexColors(0) &&
         std::ranges::any_of(
             std::span(mesh.mColors[0], mesh.mNumVertices),
             [](const aiColor4D& color) { return color.r + color.g + color.b > 0; }) &&
         std::ranges::any_of(
             std::span(mesh.mColors[0], mesh.mNumVertices),
             [](const aiColor4D& color) { return color.r + color.g + color.b < 3; });
}

bool is_grey(const Json& color) {
  return color.is_array() && color[0] == color[1] && color[1] == color[2];
}

}  // namespace

size_t MaterialWriter::index_for(const aiMesh& mesh) {
  const bool is_colored = has_colors(mesh);
  const auto [entry, is_new] = materials_.try_emplace({mesh.mMaterialIndex, is_colored});
  if (!is_new) return entry->second;
  Json material =
      Converter(*source_.scene.mMaterials[mesh.mMaterialIndex], source_, reply_, images_).convert();
  material["vertex_colors"] = is_colored && is_grey(material["color"]);
  if (material["vertex_colors"] == true) material["color"] = {1, 1, 1};
  return entry->second = reply_.add("materials", std::move(material));
}

}  // namespace lambent::assimp
