#include "lambent/io/gltf/materials.hpp"

#include <utility>

#include "lambent/io/gltf/document.hpp"
#include "lambent/io/gltf/properties.hpp"
#include "lambent/io/gltf/textures.hpp"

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

// This model's Fresnel term equals that of a dielectric of infinite index, tinted by the specular
// colour.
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

/// KHR_materials_pbrSpecularGlossiness, which replaces the metallic-roughness model.
std::optional<JsonValue> find_specular_glossiness(const JsonValue& material) {
  return find_extension(material, "KHR_materials_pbrSpecularGlossiness");
}

/// KHR_materials_volume, if it describes a solid. The thickness matters only for that, since a path
/// tracer measures the real distances.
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

/// What a primitive without a material is made of: white, rough, single-sided metal.
Material default_material() {
  return {.surface = MetallicRoughness{}, .color = {{1, 1, 1}}, .double_sided = false};
}

/// Its bitmaps stay empty until `images` are decoded. Its textures claim slots in `uv_sets`.
/// The occlusion texture is not read, because tracing paths computes what it approximates.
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

constexpr std::string_view variants_extension = "KHR_materials_variants";

}  // namespace

MaterialTable::MaterialTable(Document& document, Buffers& buffers)
    : document_(document), images_(document, buffers), entries_(document, "materials") {
  std::vector<JsonValue> variants;
  if (const auto extension = find_extension(document.root(), variants_extension)) {
    variants = elements_of(*extension, "variants");
  }
  for (const JsonValue& variant : variants) {
    const std::string name = name_of(variant);
    variants_.push_back(name.empty() ? std::to_string(variants_.size()) : name);
  }
  variant_ = choose("variant", document.options().variant, variants, document);
}

std::optional<JsonValue> MaterialTable::find_reference(const JsonValue& primitive) const {
  const std::optional<JsonValue> extension = find_extension(primitive, variants_extension);
  if (variant_ && extension) {
    for (const JsonValue& mapping : extension->at("mappings").elements()) {
      for (const JsonValue& variant : mapping.at("variants").elements()) {
        if (variant.index(variants_.size(), "variants") == *variant_) return mapping.at("material");
      }
    }
  }
  return primitive.find("material");
}

MaterialTable::Entry MaterialTable::append(const std::optional<JsonValue>& json) {
  Entry entry{.index = static_cast<uint32_t>(materials_.size())};
  sources_.push_back(json);
  materials_.push_back(json ? read_material(*json, images_, entry.uv_sets, document_)
                            : default_material());
  return entry;
}

MaterialTable::Entry MaterialTable::add(const JsonValue& primitive) {
  if (const auto reference = find_reference(primitive)) {
    return entries_.get(*reference, [&](const JsonValue& json) { return append(json); });
  }
  if (!default_entry_) default_entry_ = append(std::nullopt);
  return *default_entry_;
}

std::vector<Material> MaterialTable::finish() && {
  if (!images_.decode()) {
    // Now that the damaged images are known, a second reading leaves out their textures.
    materials_.clear();
    for (const std::optional<JsonValue>& json : std::exchange(sources_, {})) append(json);
  }
  return std::move(materials_);
}

}  // namespace lambent::gltf
