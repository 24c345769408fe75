#include "lambent/io/scene_json/material.hpp"

#include "lambent/io/scene_json/layers.hpp"
#include "lambent/io/scene_json/values.hpp"
#include "lambent/io/scene_json/vocabulary.hpp"

namespace lambent::scene_json {
namespace {

constexpr Rgb white{1, 1, 1};
constexpr Rgb black{0, 0, 0};

Material read_diffuse(const Fields& fields) {
  fields.object.allow_only(diffuse_keys);
  return {.surface = Diffuse{}};
}

Material read_conductor(const Fields& fields) {
  fields.object.allow_only(conductor_keys);
  Conductor surface;
  fields.fraction("roughness", surface.roughness);
  fields.flag("multiple_scattering", surface.multiple_scattering);
  return {.surface = surface, .color = {white}};
}

Material read_dielectric(const Fields& fields) {
  fields.object.allow_only(dielectric_keys);
  Dielectric surface;
  fields.fraction("roughness", surface.roughness);
  fields.number("ior", surface.ior, 1, infinity);
  fields.flag("thin_walled", surface.thin_walled);
  fields.flag("multiple_scattering", surface.multiple_scattering);
  fields.number("dispersion", surface.dispersion, 0, infinity);
  return {.surface = surface, .color = {white}};
}

Material read_emissive(const Fields& fields) {
  fields.object.allow_only(emissive_keys);
  return {.surface = Diffuse{}, .color = {black}, .emission = {white}, .double_sided = false};
}

Material read_pbr(const Fields& fields) {
  fields.object.allow_only(pbr_keys);
  // glTF's defaults, a rough metal sheet, suit exporters; a person expects solid plastic.
  MetallicRoughness surface{.metallic = {0}, .roughness = {0.5f}, .thin_walled = false};
  fields.fraction("metallic", surface.metallic);
  fields.fraction("roughness", surface.roughness);
  fields.number("ior", surface.ior, 1, infinity);
  fields.fraction("specular", surface.specular);
  fields.color("specular_color", surface.specular_color, infinity);
  fields.fraction("transmission", surface.transmission);
  // With only a translucent base and nothing inside, it is a leaf or a lampshade.
  surface.thin_walled = fields.object.find("diffuse_transmission") &&
                        !fields.object.find("transmission") && !fields.object.find("interior");
  fields.flag("thin_walled", surface.thin_walled);
  fields.number("dispersion", surface.dispersion, 0, infinity);
  read_layers(fields, surface);
  return {.surface = surface};
}

Material read_unlit(const Fields& fields) {
  fields.object.allow_only(unlit_keys);
  return {.surface = Unlit{}};
}

Material read_volume(const Fields& fields) {
  fields.object.allow_only(volume_keys);
  return {.surface = Volume{}, .color = {white}};
}

// The surface, and the type's defaults for the keys that types share.
Material read_by_type(const Fields& fields) {
  switch (read_enum<MaterialType>(fields.object.at("type"), "material type", material_types)) {
    case MaterialType::diffuse: return read_diffuse(fields);
    case MaterialType::conductor: return read_conductor(fields);
    case MaterialType::dielectric: return read_dielectric(fields);
    case MaterialType::emissive: return read_emissive(fields);
    case MaterialType::unlit: return read_unlit(fields);
    case MaterialType::volume: return read_volume(fields);
    case MaterialType::pbr: break;
  }
  return read_pbr(fields);
}

void read_emission(const Fields& fields, Textured<Rgb>& emission) {
  fields.color("emission", emission, infinity);
  if (const auto strength = fields.object.find("strength")) {
    emission.value = strengthened(emission.value, *strength, "emission");
    emission.low = strengthened(emission.low, *strength, "emission");
  }
}

void read_alpha(const Fields& fields, Material& material) {
  // Giving an opacity is enough to make it count.
  if (fields.object.find("opacity")) material.alpha_mode = AlphaMode::blend;
  if (const auto mode = fields.object.find("alpha_mode")) {
    material.alpha_mode = read_enum<AlphaMode>(*mode, "alpha mode", alpha_mode_names);
  }
  fields.fraction("opacity", material.opacity);
  fields.number("alpha_cutoff", material.alpha_cutoff, 0, 1);
}

Medium read_medium(const JsonValue& object) {
  object.allow_only(medium_keys);
  Medium medium;
  if (const auto absorption = object.find("absorption")) {
    medium.absorption = read_color(*absorption, infinity);
  }
  if (const auto scattering = object.find("scattering")) {
    medium.scattering = read_color(*scattering, infinity);
  }
  if (const auto anisotropy = object.find("anisotropy")) {
    medium.anisotropy = static_cast<float>(anisotropy->number());
    if (std::abs(medium.anisotropy) >= 1) anisotropy->fail("must be above -1 and below 1");
  }
  return medium;
}

}  // namespace

Material read_material(const JsonValue& object, TextureReader& textures) {
  const Fields fields{object, &textures};
  Material material = read_by_type(fields);
  fields.color("color", material.color, 1);
  fields.flag("double_sided", material.double_sided);
  fields.flag("vertex_colors", material.vertex_colors);
  fields.normal_map("normal", material.normal);
  read_emission(fields, material.emission);
  read_alpha(fields, material);
  if (const auto interior = object.find("interior")) material.interior = read_medium(*interior);
  return material;
}

}  // namespace lambent::scene_json
