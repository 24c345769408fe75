#include "lambent/io/obj/materials.hpp"

#include <algorithm>
#include <utility>

#include "lambent/io/mesh/texture_converter.hpp"

namespace lambent::obj {
namespace {

constexpr Rgb black{0, 0, 0};
constexpr Rgb white{1, 1, 1};
constexpr float glass_ior = 1.5f;
constexpr float highest_exponent = 1000;

Rgb color_of(const MtlMaterial& source, Key key, Rgb otherwise) {
  const auto found = source.values.find(key);
  return found == source.values.end() ? otherwise : max(found->second, black);
}

float number_of(const MtlMaterial& source, Key key, float otherwise) {
  return color_of(source, key, Rgb::all(otherwise)).x;
}

std::optional<Texture> texture_of(const MtlMaterial& source, Key key) {
  const auto found = source.maps.find(key);
  return found == source.maps.end() ? std::nullopt : std::optional(found->second.texture);
}

bool mentions(const MtlMaterial& source, Key key) {
  return source.values.contains(key) || source.maps.contains(key);
}

// A map multiplies its value. But exporters write zero for a value that the map replaces.
Textured<Rgb> textured_color(const MtlMaterial& source, Key key, Rgb otherwise) {
  const std::optional<Texture> texture = texture_of(source, key);
  if (!texture) return {color_of(source, key, otherwise)};
  const Rgb factor = color_of(source, key, white);
  return {is_black(factor) ? white : factor, texture};
}

Textured<Rgb> reflectance(const MtlMaterial& source, Key key, Rgb otherwise) {
  Textured<Rgb> color = textured_color(source, key, otherwise);
  color.value = min(color.value, white);
  return color;
}

Textured<float> fraction(const MtlMaterial& source, Key key, float otherwise) {
  const Textured<Rgb> grey = reflectance(source, key, Rgb::all(otherwise));
  return {grey.value.x, grey.texture};
}

// Walter et al. 2007 match a Phong exponent with alpha = sqrt(2 / (exponent + 2)).
float roughness_of_exponent(float exponent) { return std::pow(2 / (exponent + 2), 0.25f); }

Textured<float> roughness_of(const MtlMaterial& source, float otherwise) {
  if (mentions(source, Key::roughness)) return fraction(source, Key::roughness, otherwise);
  if (!mentions(source, Key::shininess)) return {otherwise};
  // MTL has no perfect mirror, so its highest exponent is taken as one.
  const float exponent = number_of(source, Key::shininess, highest_exponent);
  return {.value = exponent >= highest_exponent ? 0 : roughness_of_exponent(exponent),
          .texture = texture_of(source, Key::shininess),
          .low = 1};
}

// Exporters write an index of 1 when they have none, and it would remove every highlight.
float ior_of(const MtlMaterial& source) {
  const float ior = number_of(source, Key::ior, glass_ior);
  return ior > 1 ? ior : glass_ior;
}

Textured<float> opacity_of(const MtlMaterial& source) {
  if (mentions(source, Key::dissolve)) return fraction(source, Key::dissolve, 1);
  const Textured<float> transparency = fraction(source, Key::transparency, 0);
  // MeshLab writes `Tr 1` for opaque, and nobody exports a material that cannot be seen.
  if (!transparency.texture && transparency.value == 1) return {1};
  return {1 - transparency.value, transparency.texture, 1};
}

MetallicRoughness plastic(const MtlMaterial& source) {
  MetallicRoughness surface{
      .metallic = {0}, .roughness = roughness_of(source, 0.5f), .ior = ior_of(source)};
  // Ks is far above any real reflectance. As in Blender, a half stands for the usual amount.
  const Textured<Rgb> specular = reflectance(source, Key::specular, Rgb::all(0.5f));
  const float peak = max_component(specular.value);
  surface.specular = {min(2 * peak, 1.0f)};
  if (peak > 0) surface.specular_color = {min(specular.value / peak, white), specular.texture};
  return surface;
}

bool is_physically_based(const MtlMaterial& source) {
  const auto keys = {Key::roughness, Key::metallic, Key::sheen, Key::clearcoat, Key::anisotropy};
  return std::ranges::any_of(keys, [&](Key key) { return mentions(source, key); });
}

MetallicRoughness physically_based(const MtlMaterial& source) {
  MetallicRoughness surface = plastic(source);
  surface.metallic = fraction(source, Key::metallic, 0);
  surface.transmission = {min(average(color_of(source, Key::transmission_filter, black)), 1.0f)};
  surface.thin_walled = surface.transmission.value == 0;
  surface.sheen = {reflectance(source, Key::sheen, black), {0.5f}};
  surface.clearcoat = {fraction(source, Key::clearcoat, 0),
                       fraction(source, Key::clearcoat_roughness, 0)};
  surface.anisotropy = {fraction(source, Key::anisotropy, 0).value,
                        360 * number_of(source, Key::anisotropy_rotation, 0)};
  return surface;
}

void make_glass(const MtlMaterial& source, bool thin_walled, Material& material) {
  material.surface = Dielectric{roughness_of(source, 0), ior_of(source), thin_walled};
  material.color = reflectance(source, Key::transmission_filter, white);
  if (is_black(material.color.value)) material.color = {white};
  // The file's `d` only imitates transparency, which real glass already has.
  if (!material.opacity.texture) material.opacity = {1};
}

bool asks_for_mirror(const MtlMaterial& source) {
  const float model = number_of(source, Key::illumination, 2);
  return model == 3 || model == 5 || model == 8;
}

void set_classic_surface(const MtlMaterial& source, Material& material) {
  const float model = number_of(source, Key::illumination, 2);
  const Textured<Rgb> specular = reflectance(source, Key::specular, black);
  const bool has_highlight = model >= 2 && !is_black(specular.value);
  // Maya writes model 4, "glass", for every material, so the model alone is not enough.
  const bool is_pane =
      model == 4 && has_highlight && !material.opacity.texture && material.opacity.value < 1;
  const float diffuse_peak = max_component(material.color.value);
  const bool is_metal =
      has_highlight && !material.color.texture &&
      (asks_for_mirror(source) ? diffuse_peak < max_component(specular.value)
                               : diffuse_peak == 0 && average(specular.value) > 0.5f);
  if (model == 6 || model == 7 || is_pane) {
    make_glass(source, is_pane || number_of(source, Key::ior, glass_ior) <= 1, material);
  } else if (is_metal) {
    material.surface = Conductor{roughness_of(source, 0)};
    material.color = specular;
  } else if (has_highlight) {
    material.surface = plastic(source);
  }
}

bool is_grey(Rgb color) { return min_component(color) == max_component(color); }

// Blender writes these for every material, with its metalness as a grey Ka.
bool has_blenders_keys(const MtlMaterial& source) {
  const Rgb ambient = color_of(source, Key::ambient, black);
  return is_grey(ambient) && !is_black(ambient) && mentions(source, Key::emission) &&
         mentions(source, Key::ior) && !mentions(source, Key::transparency);
}

// Whether Ks is only an amount, so that the material's colour is in Kd or nowhere. A bright Ks over
// a black Kd is how all others write a mirror.
bool has_colorless_highlight(const MtlMaterial& source) {
  const Rgb specular = reflectance(source, Key::specular, black).value;
  const bool is_mirror =
      specular.x > 0.5f && max_component(reflectance(source, Key::diffuse, white).value) < 0.05f;
  return is_grey(specular) && !is_black(specular) && !is_mirror;
}

// Blender's Ns is 1000 (1 - roughness)^2, and its maps hold roughness and metalness as they are.
void restate_blenders_keys(MtlMaterial& material) {
  if (auto map = material.maps.extract(Key::shininess)) {
    material.maps[Key::roughness] = std::move(map.mapped());
  } else if (mentions(material, Key::shininess)) {
    const float exponent = min(number_of(material, Key::shininess, 0), highest_exponent);
    material.values[Key::roughness] = Rgb::all(1 - std::sqrt(exponent / highest_exponent));
  }
  const std::optional<Map> metalness = std::exchange(material.reflection_map, std::nullopt);
  if (metalness) material.maps[Key::metallic] = *metalness;
  material.values[Key::metallic] = metalness ? white : material.values.at(Key::ambient);
}

// A black Kd under a white Ks is how some write a mirror, and how others leave black paint. Only
// the first say that it is polished, and coloured metals have a Ks that is not grey.
bool is_black_paint(const MtlMaterial& source) {
  constexpr float polished_exponent = 500;
  const Textured<Rgb> specular = reflectance(source, Key::specular, black);
  const bool is_polished =
      number_of(source, Key::shininess, 0) >= polished_exponent && !has_blenders_keys(source);
  return is_black(reflectance(source, Key::diffuse, white).value) && !specular.texture &&
         min_component(specular.value) >= 0.9f * max_component(specular.value) &&
         !asks_for_mirror(source) && !is_polished;
}

constexpr Repair inverted_dissolve = "every material has \"d 0\", so they are taken as opaque";
constexpr Repair color_alpha = "there is no \"map_d\", so the alpha of \"map_Kd\" cuts the holes";

bool has_zero_dissolve(const MtlMaterial& material) {
  const auto dissolve = material.values.find(Key::dissolve);
  return dissolve != material.values.end() && dissolve->second.x <= 0;
}

// Glass, and a material with a map of opacity, can be seen in spite of `d 0`.
bool is_invisible(MtlMaterial source) {
  restate_classic_keys(source);
  return to_material(source).opacity.peak() == 0;
}

}  // namespace

void restate_classic_keys(MtlMaterial& material) {
  if (is_physically_based(material)) return;
  const float model = number_of(material, Key::illumination, 2);
  const Textured<Rgb> diffuse = reflectance(material, Key::diffuse, white);
  const bool is_colored = diffuse.texture || !is_grey(diffuse.value);
  if (!mentions(material, Key::transmission_filter) && has_colorless_highlight(material)) {
    // Blender's model for a metal is 3, or 6 if it takes the metal to be transparent.
    const Textured<float> opacity = opacity_of(material);
    const bool reflects = model == 3 || (model == 6 && (opacity.texture || opacity.value < 1));
    if (has_blenders_keys(material) &&
        (reflects || (model == 6 && is_colored) || material.reflection_map)) {
      restate_blenders_keys(material);
      return;
    }
    if (reflects && is_colored) {
      // Without Blender's Ka nothing says that it is metal, but it keeps its colour all the same.
      material.values[Key::metallic] = black;
      return;
    }
  }
  if (is_black_paint(material)) {
    // A half is all of plastic's reflection, and too low to be mistaken for metal.
    material.values[Key::specular] = min(color_of(material, Key::specular, black), Rgb::all(0.5f));
  }
  const bool has_filter = !is_black(color_of(material, Key::transmission_filter, black));
  // A Kd that is all but black only says that glass has no diffuse reflection.
  const bool is_a_tint = is_colored && max_component(diffuse.value) >= 0.05f;
  if ((model == 6 || model == 7) && is_a_tint && !has_filter) {
    material.values[Key::transmission_filter] = diffuse.value;
    if (diffuse.texture) material.maps[Key::transmission_filter] = material.maps.at(Key::diffuse);
  }
}

Material to_material(const MtlMaterial& source) {
  Material material{.name = source.name};
  material.color = reflectance(source, Key::diffuse, material.color.value);
  material.emission = textured_color(source, Key::emission, black);
  material.opacity = opacity_of(source);
  if (is_physically_based(source)) {
    material.surface = physically_based(source);
  } else {
    set_classic_surface(source, material);
  }
  if (material.opacity.texture || material.opacity.value < 1) {
    material.alpha_mode = AlphaMode::blend;
  }
  if (const auto map = source.maps.find(Key::normal); map != source.maps.end()) {
    material.normal = NormalMap{map->second.texture, map->second.bump_multiplier};
  }
  // A scan that has both holds the same colours twice.
  material.vertex_colors = !material.color.texture;
  return material;
}

void repair_inverted_dissolve(std::span<MtlMaterial> materials, Repairs& repairs) {
  if (!std::ranges::all_of(materials, has_zero_dissolve)) return;
  if (std::ranges::none_of(materials, is_invisible)) return;
  for (MtlMaterial& material : materials) {
    material.values[Key::dissolve] = Rgb::all(1);
    repairs.note(inverted_dissolve, [&] { return material.place; });
  }
}

void cut_out_by_color_alpha(std::span<const MtlMaterial> sources, Scene& scene, Repairs& repairs) {
  // A mesh without texture coordinates shows one texel, and would vanish if that were clear.
  std::vector<bool> lacks_uvs(sources.size());
  for (const Mesh& mesh : scene.meshes) {
    if (mesh.uvs.empty()) lacks_uvs[mesh.material] = true;
  }
  TextureConverter pictures(LoadOptions{});
  for (size_t i = 0; i < sources.size(); ++i) {
    Material& material = scene.materials[i];
    if (!material.color.texture || material.opacity.texture || lacks_uvs[i]) continue;
    Texture mask = *material.color.texture;
    if (!pictures.has_mask_in_alpha(mask.bitmap)) continue;

    mask.channel = Channel::alpha;
    material.opacity = {material.opacity.value, mask};
    if (material.alpha_mode == AlphaMode::opaque) material.alpha_mode = AlphaMode::mask;
    repairs.note(color_alpha, [&] { return sources[i].maps.at(Key::diffuse).file.place; });
  }
}

}  // namespace lambent::obj
