#include "lambent/io/scene_json/layers.hpp"

#include "lambent/io/scene_json/vocabulary.hpp"

namespace lambent::scene_json {
namespace {

Clearcoat read_clearcoat(const Fields& fields) {
  fields.object.allow_only(clearcoat_keys);
  Clearcoat coat{.weight = {1}};
  fields.fraction("weight", coat.weight);
  fields.fraction("roughness", coat.roughness);
  fields.normal_map("normal", coat.normal);
  return coat;
}

Sheen read_sheen(const Fields& fields) {
  fields.object.allow_only(sheen_keys);
  Sheen sheen{.color = {Rgb::all(1)}, .roughness = {0.5f}};
  fields.color("color", sheen.color, 1);
  fields.fraction("roughness", sheen.roughness);
  return sheen;
}

Anisotropy read_anisotropy(const Fields& fields) {
  fields.object.allow_only(anisotropy_keys);
  Anisotropy anisotropy{.strength = 1};
  fields.number("strength", anisotropy.strength, 0, 1);
  fields.number("rotation", anisotropy.rotation, -infinity, infinity);
  if (const auto directions = fields.object.find("directions")) {
    anisotropy.texture = fields.textures->directions(*directions);
  }
  return anisotropy;
}

Iridescence read_iridescence(const Fields& fields) {
  fields.object.allow_only(iridescence_keys);
  Iridescence film{.weight = {1}};
  fields.fraction("weight", film.weight);
  fields.number("ior", film.ior, 1, infinity);
  fields.amount("thickness", film.thickness, infinity);
  return film;
}

DiffuseTransmission read_diffuse_transmission(const Fields& fields) {
  fields.object.allow_only(diffuse_transmission_keys);
  DiffuseTransmission transmission{.weight = {1}};
  fields.fraction("weight", transmission.weight);
  fields.color("color", transmission.color, 1);
  return transmission;
}

}  // namespace

void read_layers(const Fields& material, MetallicRoughness& surface) {
  const auto layer = [&](std::string_view key, auto& field, const auto& read) {
    if (const auto object = material.object.find(key)) field = read({*object, material.textures});
  };
  layer("clearcoat", surface.clearcoat, read_clearcoat);
  layer("sheen", surface.sheen, read_sheen);
  layer("anisotropy", surface.anisotropy, read_anisotropy);
  layer("iridescence", surface.iridescence, read_iridescence);
  layer("diffuse_transmission", surface.diffuse_transmission, read_diffuse_transmission);
}

}  // namespace lambent::scene_json
