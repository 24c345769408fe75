#include "lambent/io/gltf/materials.hpp"

#include "lambent/io/gltf/factors.hpp"
#include "lambent/io/gltf/surfaces.hpp"

namespace lambent::gltf {
namespace {

constexpr std::array<std::string_view, 3> alpha_mode_names{"OPAQUE", "MASK", "BLEND"};

void read_base_color(const JsonValue& owner, const std::string& name, TextureReader& textures,
                     Material& material) {
  const auto [red, green, blue, alpha] = numbers_or<4>(owner, name + "Factor", {1, 1, 1, 1});
  material.color = {clamp_color({red, green, blue}, 1), textures.read(owner, name + "Texture")};
  if (material.alpha_mode == AlphaMode::opaque) return;
  material.opacity = {clamp_factor(alpha, 1),
                      textures.read(owner, name + "Texture", Channel::alpha)};
}

// A factor above 1 is kept: it is how exporters wrote a bright light before there was a strength.
Textured<Rgb> read_emission(const JsonValue& json, TextureReader& textures) {
  Vec3d radiance = to_double(read_color(json, "emissiveFactor", 0, largest_float));
  if (const auto extension = find_extension(json, "KHR_materials_emissive_strength")) {
    radiance *= number_or(*extension, "emissiveStrength", 1);
  }
  return {clamp_color(radiance, largest_float), textures.read(json, "emissiveTexture")};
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

}  // namespace

Material default_material() {
  return {.surface = MetallicRoughness{}, .color = {{1, 1, 1}}, .double_sided = false};
}

// The occlusion texture is not read, because tracing paths computes what it approximates.
Material read_material(const JsonValue& json, Images& images, UvSets& uv_sets, Document& document) {
  TextureReader textures(json, images, uv_sets, document);
  Material material = default_material();
  material.name = name_of(json);
  material.double_sided = boolean_or(json, "doubleSided", false);
  if (const auto mode = json.find("alphaMode")) {
    material.alpha_mode = static_cast<AlphaMode>(mode->choice("alpha mode", alpha_mode_names));
  }
  material.alpha_cutoff = read_amount(json, "alphaCutoff", 0.5);
  if (const auto older = find_specular_glossiness(json)) {
    read_base_color(*older, "diffuse", textures, material);
  } else if (const auto pbr = json.find("pbrMetallicRoughness")) {
    read_base_color(*pbr, "baseColor", textures, material);
  }
  // Whatever else an unlit material has is a fallback for viewers that lack the extension.
  if (find_extension(json, "KHR_materials_unlit")) {
    material.surface = Unlit{};
    return material;
  }
  material.normal = textures.read_normal_map(json, "normalTexture");
  const MetallicRoughness surface = read_surface(json, textures);
  material.surface = surface;
  // The bounds of a volume are seen from inside too, whatever `doubleSided` says.
  if (!surface.thin_walled && !document.reads_as_release_0_2()) material.double_sided = true;
  material.emission = read_emission(json, textures);
  if (const auto solid = find_solid(json)) material.interior = read_medium(*solid);
  return material;
}

}  // namespace lambent::gltf
