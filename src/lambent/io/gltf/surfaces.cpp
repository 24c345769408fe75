#include "lambent/io/gltf/surfaces.hpp"

#include "lambent/io/gltf/factors.hpp"

namespace lambent::gltf {
namespace {

// Reflects 99.6% head-on, and so stands in for infinity.
constexpr double largest_ior = 1000;

// glTF names a property's two parts `nameFactor` and `nameTexture`.
struct PropertyReader {
  const JsonValue& owner;
  TextureReader& textures;

  Textured<float> fraction(const std::string& name, double otherwise, Channel channel) const {
    return {read_fraction(owner, name + "Factor", otherwise),
            textures.read(owner, name + "Texture", channel)};
  }
  Textured<Rgb> color(const std::string& name, double otherwise, double high = 1) const {
    return {read_color(owner, name + "Factor", otherwise, high),
            textures.read(owner, name + "Texture")};
  }
};

void read_metallic_roughness(const PropertyReader& json, MetallicRoughness& surface) {
  surface.metallic = {read_fraction(json.owner, "metallicFactor", 1),
                      json.textures.read(json.owner, "metallicRoughnessTexture", Channel::blue)};
  surface.roughness = {read_fraction(json.owner, "roughnessFactor", 1),
                       json.textures.read(json.owner, "metallicRoughnessTexture", Channel::green)};
}

// A dielectric that reflects everything, tinted by the specular colour, is this model's Fresnel
// term.
void read_specular_glossiness(const PropertyReader& json, MetallicRoughness& surface) {
  constexpr std::string_view texture = "specularGlossinessTexture";
  surface.metallic = {0};
  surface.ior = largest_ior;
  surface.specular_color = {read_color(json.owner, "specularFactor", 1, 1),
                            json.textures.read(json.owner, texture)};
  surface.roughness = {.value = 1 - read_fraction(json.owner, "glossinessFactor", 1),
                       .texture = json.textures.read(json.owner, texture, Channel::alpha),
                       .low = 1};
}

// Zero means infinity, which lets the specular colour alone decide what is reflected.
void read_ior(const PropertyReader& json, MetallicRoughness& surface) {
  const double ior = number_or(json.owner, "ior", 1.5);
  surface.ior = static_cast<float>(ior == 0 ? largest_ior : clamp(ior, 1.0, largest_ior));
}

void read_specular(const PropertyReader& json, MetallicRoughness& surface) {
  surface.specular = json.fraction("specular", 1, Channel::alpha);
  surface.specular_color = json.color("specularColor", 1, largest_float);
}

void read_transmission(const PropertyReader& json, MetallicRoughness& surface) {
  surface.transmission = json.fraction("transmission", 0, Channel::red);
}

void read_dispersion(const PropertyReader& json, MetallicRoughness& surface) {
  surface.dispersion = read_amount(json.owner, "dispersion", 0);
}

void read_clearcoat(const PropertyReader& json, MetallicRoughness& surface) {
  surface.clearcoat = {json.fraction("clearcoat", 0, Channel::red),
                       json.fraction("clearcoatRoughness", 0, Channel::green),
                       json.textures.read_normal_map(json.owner, "clearcoatNormalTexture")};
}

void read_sheen(const PropertyReader& json, MetallicRoughness& surface) {
  surface.sheen = {json.color("sheenColor", 0), json.fraction("sheenRoughness", 0, Channel::alpha)};
}

void read_anisotropy(const PropertyReader& json, MetallicRoughness& surface) {
  const double rotation = degrees(number_or(json.owner, "anisotropyRotation", 0));
  surface.anisotropy = {read_fraction(json.owner, "anisotropyStrength", 0),
                        static_cast<float>(std::fmod(rotation, 360)),
                        json.textures.read(json.owner, "anisotropyTexture")};
}

void read_iridescence(const PropertyReader& json, MetallicRoughness& surface) {
  surface.iridescence = {
      .weight = json.fraction("iridescence", 0, Channel::red),
      .ior =
          static_cast<float>(clamp(number_or(json.owner, "iridescenceIor", 1.3), 1.0, largest_ior)),
      .thickness = {
          .value = read_amount(json.owner, "iridescenceThicknessMaximum", 400),
          .texture = json.textures.read(json.owner, "iridescenceThicknessTexture", Channel::green),
          .low = read_amount(json.owner, "iridescenceThicknessMinimum", 100)}};
}

void read_diffuse_transmission(const PropertyReader& json, MetallicRoughness& surface) {
  surface.diffuse_transmission = {json.fraction("diffuseTransmission", 0, Channel::alpha),
                                  json.color("diffuseTransmissionColor", 1)};
}

struct Extension {
  std::string_view name;
  void (*read)(const PropertyReader& json, MetallicRoughness& surface);
};

constexpr auto extensions = std::to_array<Extension>({
    {"KHR_materials_anisotropy", read_anisotropy},
    {"KHR_materials_clearcoat", read_clearcoat},
    {"KHR_materials_diffuse_transmission", read_diffuse_transmission},
    {"KHR_materials_dispersion", read_dispersion},
    {"KHR_materials_ior", read_ior},
    {"KHR_materials_iridescence", read_iridescence},
    {"KHR_materials_sheen", read_sheen},
    {"KHR_materials_specular", read_specular},
    {"KHR_materials_transmission", read_transmission},
});

}  // namespace

std::optional<JsonValue> find_specular_glossiness(const JsonValue& material) {
  return find_extension(material, "KHR_materials_pbrSpecularGlossiness");
}

std::optional<JsonValue> find_solid(const JsonValue& material) {
  std::optional<JsonValue> volume = find_extension(material, "KHR_materials_volume");
  if (volume && number_or(*volume, "thicknessFactor", 0) > 0) return volume;
  return std::nullopt;
}

MetallicRoughness read_surface(const JsonValue& material, TextureReader& textures) {
  MetallicRoughness surface;
  // glTF allows none of the other extensions beside this one.
  if (const auto json = find_specular_glossiness(material)) {
    read_specular_glossiness({*json, textures}, surface);
    return surface;
  }
  if (const auto json = material.find("pbrMetallicRoughness")) {
    read_metallic_roughness({*json, textures}, surface);
  }
  for (const auto& [name, read] : extensions) {
    if (const auto json = find_extension(material, name)) read({*json, textures}, surface);
  }
  surface.thin_walled = !find_solid(material);
  return surface;
}

}  // namespace lambent::gltf
