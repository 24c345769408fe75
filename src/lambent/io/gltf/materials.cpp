#include "lambent/io/gltf/materials.hpp"

#include "lambent/io/gltf/textures.hpp"

namespace lambent::gltf {
namespace {

constexpr double largest_float = std::numeric_limits<float>::max();
// Reflects 99.6% head-on, and so stands in for infinity.
constexpr double largest_ior = 1000;
constexpr std::array<std::string_view, 3> alpha_mode_names{"OPAQUE", "MASK", "BLEND"};

// Factors are clamped rather than refused, because exporters round them past their limits.
float clamp_factor(double value, double high) {
  return static_cast<float>(clamp(value, 0.0, high));
}

Rgb clamp_color(Vec3d color, double high) {
  return {clamp_factor(color.x, high), clamp_factor(color.y, high), clamp_factor(color.z, high)};
}

float read_fraction(const JsonValue& owner, std::string_view key, double otherwise) {
  return clamp_factor(number_or(owner, key, otherwise), 1);
}

Rgb read_color(const JsonValue& owner, std::string_view key, double otherwise, double high) {
  const auto [red, green, blue] = numbers_or<3>(owner, key, {otherwise, otherwise, otherwise});
  return clamp_color({red, green, blue}, high);
}

void read_base_color(const JsonValue& pbr, const TextureReader& textures, Material& material) {
  const auto [red, green, blue, alpha] = numbers_or<4>(pbr, "baseColorFactor", {1, 1, 1, 1});
  material.color = {clamp_color({red, green, blue}, 1), textures.read(pbr, "baseColorTexture")};
  if (material.alpha_mode == AlphaMode::opaque) return;
  material.opacity = {clamp_factor(alpha, 1),
                      textures.read(pbr, "baseColorTexture", Channel::alpha)};
}

// A factor above 1 is kept: it is how exporters wrote a bright light before there was a strength.
Textured<Rgb> read_emission(const JsonValue& json, const TextureReader& textures) {
  Vec3d radiance = to_double(read_color(json, "emissiveFactor", 0, largest_float));
  if (const auto extension = find_extension(json, "KHR_materials_emissive_strength")) {
    radiance *= number_or(*extension, "emissiveStrength", 1);
  }
  return {clamp_color(radiance, largest_float), textures.read(json, "emissiveTexture")};
}

// Zero means infinity, which lets the specular colour alone decide what is reflected.
float read_ior(const JsonValue& extension) {
  const double ior = number_or(extension, "ior", 1.5);
  return static_cast<float>(ior == 0 ? largest_ior : clamp(ior, 1.0, largest_ior));
}

// The volume's extension, if it describes a solid. The thickness says no more than that: it stands
// in for distances that a path tracer measures.
std::optional<JsonValue> find_solid(const JsonValue& json) {
  std::optional<JsonValue> volume = find_extension(json, "KHR_materials_volume");
  if (volume && number_or(*volume, "thicknessFactor", 0) > 0) return volume;
  return std::nullopt;
}

// Beer's law, solved for the coefficient that leaves the given colour after the given distance.
Medium read_medium(const JsonValue& volume) {
  // glTF's default is infinity, which JSON cannot spell; some exporters write 0 for it.
  const double distance = number_or(volume, "attenuationDistance", 0);
  if (distance <= 0) return {};
  const auto absorption = [&](float remaining) {
    return -std::log(max(remaining, std::numeric_limits<float>::min())) / distance;
  };
  const Rgb color = read_color(volume, "attenuationColor", 1, 1);
  return {
      clamp_color({absorption(color.x), absorption(color.y), absorption(color.z)}, largest_float)};
}

MetallicRoughness read_surface(const JsonValue& json, const TextureReader& textures) {
  MetallicRoughness surface;
  if (const auto pbr = json.find("pbrMetallicRoughness")) {
    surface.metallic = {read_fraction(*pbr, "metallicFactor", 1),
                        textures.read(*pbr, "metallicRoughnessTexture", Channel::blue)};
    surface.roughness = {read_fraction(*pbr, "roughnessFactor", 1),
                         textures.read(*pbr, "metallicRoughnessTexture", Channel::green)};
  }
  if (const auto ior = find_extension(json, "KHR_materials_ior")) surface.ior = read_ior(*ior);
  if (const auto specular = find_extension(json, "KHR_materials_specular")) {
    surface.specular = {read_fraction(*specular, "specularFactor", 1),
                        textures.read(*specular, "specularTexture", Channel::alpha)};
    surface.specular_color = {read_color(*specular, "specularColorFactor", 1, largest_float),
                              textures.read(*specular, "specularColorTexture")};
  }
  if (const auto transmission = find_extension(json, "KHR_materials_transmission")) {
    surface.transmission = {read_fraction(*transmission, "transmissionFactor", 0),
                            textures.read(*transmission, "transmissionTexture", Channel::red)};
  }
  surface.thin_walled = !find_solid(json);
  return surface;
}

}  // namespace

Material default_material() {
  return {.surface = MetallicRoughness{}, .color = {{1, 1, 1}}, .double_sided = false};
}

// The occlusion texture is not read, because tracing paths computes what it approximates.
Material read_material(const JsonValue& json, Images& images, Document& document) {
  const TextureReader textures(json, images, document);
  Material material = default_material();
  material.name = name_of(json);
  material.double_sided = boolean_or(json, "doubleSided", false);
  if (const auto mode = json.find("alphaMode")) {
    material.alpha_mode = static_cast<AlphaMode>(mode->choice("alpha mode", alpha_mode_names));
  }
  material.alpha_cutoff = clamp_factor(number_or(json, "alphaCutoff", 0.5), largest_float);
  if (const auto pbr = json.find("pbrMetallicRoughness")) read_base_color(*pbr, textures, material);
  material.surface = read_surface(json, textures);
  material.emission = read_emission(json, textures);
  if (const auto solid = find_solid(json)) material.interior = read_medium(*solid);
  if (json.find("normalTexture")) document.warn("normal maps are ignored");
  return material;
}

}  // namespace lambent::gltf
