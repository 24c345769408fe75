// FBX and COLLADA know only Lambert and Phong. The programs that have physically based materials
// add properties of their own to those.
#include "lambent/io/assimp/helper/materials.hpp"

#include <algorithm>

#include "lambent/base/names.hpp"
#include "lambent/io/assimp/helper/properties.hpp"

namespace lambent::assimp {
namespace {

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

/// Such textures stand in for light that is traced.
bool is_baked_light(const std::string& slot) {
  return std::ranges::any_of(
      std::array{"ambient", "ao_map", "reflectioncolor", "_cube", "_lut"},
      [&](const char* word) { return slot.find(word) != std::string::npos; });
}

/// It takes each texture that it uses out of the properties, and warns of those that are left.
class Converter {
 public:
  Converter(Properties properties, const Source& source, Reply& reply, ImageIndices& images)
      : properties_(std::move(properties)), source_(source), reply_(reply), images_(images) {}

  Json convert() && {
    const auto has_inputs = [&](const Shader& shader) {
      const Input& own =
          shader.specular_color.value.empty() ? shader.metallic : shader.specular_color;
      const auto has = [&](const Input& input) {
        return properties_.values.contains(shader.prefix + input.value) ||
               properties_.textures.contains(shader.prefix + input.map);
      };
      return has(shader.color) && has(own);
    };
    std::erase_if(properties_.textures,
                  [](const auto& each) { return is_baked_light(each.first); });
    const auto shader = std::ranges::find_if(shaders(), has_inputs);
    Json material = shader != shaders().end() ? physically_based(*shader) : classic();
    material["name"] = properties_.name;
    material["alpha_mode"] = "blend";
    if (!properties_.textures.empty())
      reply_.warn_once("textures of some inputs are ignored, such as ",
                       in_quotes(properties_.textures.begin()->first));
    return material;
  }

 private:
  size_t image_for(const Properties::Texture& texture) {
    const auto [entry, is_new] = images_.try_emplace({texture.file, texture.embedded.data()});
    if (!is_new) return entry->second;
    Json image{{"name", texture.file}, {"from", 0}, {"material", properties_.name}};
    if (!texture.embedded.empty()) image["bytes"] = reply_.store(texture.embedded);
    return entry->second = reply_.add("images", std::move(image));
  }

  /// Null if the slot has none.
  Json texture(const std::string& slot) {
    const auto taken = properties_.textures.extract(slot);
    if (!taken) return {};
    const Properties::Texture& found = taken.mapped();
    if (found.has_more_layers)
      reply_.warnings.insert("of layered textures only the first layer is drawn");
    if (found.uv_set > 1)
      reply_.warnings.insert("a material may use two UV sets; textures on a third use the first");
    const double cosine = std::cos(found.rotation);
    const double sine = std::sin(found.rotation);
    const auto [scale_u, scale_v] = found.scale;
    return {{"image", image_for(found)},
            {"transform",
             {scale_u * cosine, scale_u * sine, -scale_v * sine, scale_v * cosine, found.offset.x,
              found.offset.y}},
            {"wrap_u", found.wrap_u},
            {"wrap_v", found.wrap_v},
            {"uv_set", found.uv_set == 1 ? 1 : 0}};
  }

  /// Of two slots for one purpose.
  Json texture(const std::string& slot, const std::string& other) {
    Json found = texture(properties_.textures.contains(slot) ? slot : other);
    properties_.textures.erase(other);
    return found;
  }

  /// `usual`, or else a texture that the shader of some other renderer has for its colour.
  Json color_texture(const Json& usual) {
    if (!usual.is_null()) return usual;
    for (const auto& [slot, unused] : properties_.textures) {
      for (const char* end :
           {"diffuse", "diffusecolor", "diffuse_color", "basecolor", "base_color"}) {
        if (slot.ends_with(end)) return texture(std::string(slot));
      }
    }
    return {};
  }

  /// Both 3ds Max and Stingray keep a switch beside each map.
  Json texture(const Shader& shader, const Input& input) {
    const std::string& map = input.map;
    const std::string its_switch = map.starts_with("tex_") ? "use_" + map.substr(4) : map + "_on";
    if (!map.empty() && properties_.number(shader.prefix + its_switch, 1) != 0)
      return texture(shader.prefix + map);
    properties_.textures.erase(shader.prefix + map);
    return {};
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
    const Json color_map = color_texture(texture(shader, shader.color));
    // Exporters repeat a shader's textures in the classic slots, whose names have no prefix.
    std::erase_if(properties_.textures,
                  [](const auto& each) { return each.first.find('|') == std::string::npos; });
    // OpenPBR's emission is in nits, of which a thousand make white.
    const double emission_unit = shader.emission_weight.value.ends_with("luminance") ? 1e-3 : 1;
    Json material{
        {"pbr", surface},
        {"color", color_input(properties_.color(shader.prefix + shader.color.value, 0.8), color_map,
                              surface["transmission"] == 0 ? value(shader.weight.value, 1) : 1)},
        {"emission",
         color(shader.emission, 0, value(shader.emission_weight.value, 1) * emission_unit)},
        {"opacity", opacity_input(value(shader.opacity.value, 1), texture(shader, shader.opacity),
                                  color_map)}};
    set_normal_map(texture(shader, shader.normal), value(shader.normal.value, 1), material);
    if (material.contains("normal"))
      material["normal"]["flips_green"] =
          properties_.number("3dsmax|settings|normal_flip_green", 0) != 0;
    return material;
  }

  /// Blender's shininess is 100 (1 - roughness)^2, and its reflection factor is the metalness.
  Json blenders_surface() {
    const double roughness =
        1 - std::sqrt(max(properties_.number("shininessexponent", 25), 0.0)) / 10;
    return {{"metallic",
             number_input(properties_.number("reflectionfactor", 0), texture("reflectionfactor"))},
            {"roughness", number_input(roughness, texture("shininessexponent"))},
            {"specular", 4 * properties_.number("specularfactor", 0.25)}};
  }

  /// Null if it has no highlight. As for OBJ, a specular colour of a half is the usual amount, and
  /// the exponent is matched as by Walter et al. 2007.
  Json phong_surface() {
    if (!properties_.values.contains("specularcolor") &&
        !properties_.textures.contains("specularcolor"))
      return {};
    const Json map = texture("specularcolor");
    const Vec3d color = map.is_null() ? properties_.color("specularcolor", 0) : Vec3d::all(1);
    const double amount = 2 * max_component(color) * properties_.number("specularfactor", 1);
    if (!(amount > 0)) return {};
    return {{"metallic", 0},
            {"roughness",
             std::pow(2 / (max(properties_.number("shininessexponent", 20), 0.0) + 2), 0.25)},
            {"specular", amount},
            {"specular_color", color_input(color / max_component(color), map)}};
  }

  Json classic() {
    const Json color_map = color_texture(texture("diffusecolor"));
    const Json opacity_map = texture("transparencyfactor", "transparentcolor");
    // Exporters disagree on which end is opaque, and nobody exports a material that cannot be seen.
    const double opacity = properties_.number("opacity", 1);
    const double diffuse_factor = color_map.is_null() ? properties_.number("diffusefactor", 1) : 1;
    Json material{
        {"color", color_input(properties_.color("diffusecolor", 0.8), color_map, diffuse_factor)},
        {"emission", color_input(properties_.color("emissivecolor", 0), texture("emissivecolor"),
                                 properties_.number("emissivefactor", 1))},
        {"opacity", opacity_input(opacity > 0 ? opacity : 1, opacity_map, color_map)}};
    const Json surface =
        source_.is_from_blender && source_.fbx != nullptr ? blenders_surface() : phong_surface();
    if (!surface.is_null()) material["pbr"] = surface;
    const Json relief = texture("normalmap", "bump");
    const double strength = properties_.number("bumpfactor", 1);
    set_normal_map(relief, strength != 0 ? strength : 1, material);
    return material;
  }

  Properties properties_;
  const Source& source_;
  Reply& reply_;
  ImageIndices& images_;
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

size_t MaterialWriter::index_for(const aiMesh& mesh, const fbx::Object* own) {
  std::vector<std::string> uv_sets;
  for (uint32_t i = 0; mesh.HasTextureCoords(i); ++i)
    uv_sets.emplace_back(mesh.HasTextureCoordsName(i) ? mesh.GetTextureCoordsName(i)->C_Str() : "");
  const bool is_colored = has_colors(mesh);
  const bool is_fbx = source_.fbx != nullptr;
  const void* identity =
      is_fbx ? static_cast<const void*>(own) : source_.scene.mMaterials[mesh.mMaterialIndex];
  const auto [entry, is_new] = materials_.try_emplace({identity, is_colored, uv_sets});
  if (!is_new) return entry->second;
  Properties properties;
  if (!is_fbx) properties = properties_of(mesh, source_.scene);
  if (own != nullptr) properties = properties_of(*own, *source_.fbx, uv_sets);
  Json material = Converter(std::move(properties), source_, reply_, images_).convert();
  material["vertex_colors"] = is_colored && is_grey(material["color"]);
  if (material["vertex_colors"] == true) material["color"] = {1, 1, 1};
  return entry->second = reply_.add("materials", std::move(material));
}

}  // namespace lambent::assimp
