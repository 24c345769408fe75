// Materials as a scene describes them. Each struct lists its fields once; see fields.hpp.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <variant>

#include "lambent/base/texture_addressing.hpp"
#include "lambent/image/texture_image.hpp"
#include "lambent/scene/fields.hpp"

namespace lambent {

/// A bitmap and how to sample it. (0, 0) is its top left corner, as in glTF.
struct Texture {
  std::shared_ptr<const TextureImage> bitmap;  ///< `==` compares the pointer, not the texels.
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  TextureFilter filter = TextureFilter::linear;
  Channel channel = Channel::red;  ///< The channel that a number is read from.
  UvTransform transform;
  uint8_t uv_set = 0;  ///< 0 or 1.

  friend bool operator==(const Texture&, const Texture&) = default;
};

/// The constant `value`, or with a texture, lerp(low, value, texel).
template <class T>
struct Textured {
  T value;
  std::optional<Texture> texture;
  T low{};

  /// An upper bound over the whole surface, except for emission with a texture of floats.
  T peak() const { return texture ? max(value, low) : value; }
  friend bool operator==(const Textured&, const Textured&) = default;
};

/// Tangent-space normals, as in glTF: red to the right, green up.
struct NormalMap {
  Texture texture;
  float scale = 1;  ///< Multiplies the red and green components.

  friend bool operator==(const NormalMap&, const NormalMap&) = default;
};

inline constexpr std::string_view roughness_help = "0 is smooth. GGX's alpha is its square";
inline constexpr std::string_view multiple_scattering_help =
    "If false, light that hits a second microfacet is lost";

/// Lambertian.
struct Diffuse {
  friend bool operator==(const Diffuse&, const Diffuse&) = default;
};

/// GGX metal.
struct Conductor {
  Textured<float> roughness{0};
  bool multiple_scattering = true;

  static void for_each_field(auto&& visit) {
    visit("roughness", roughness_help, &Conductor::roughness, {unit_range});
    visit("multiple_scattering", multiple_scattering_help, &Conductor::multiple_scattering,
          {.is_editable = false});
  }
  friend bool operator==(const Conductor&, const Conductor&) = default;
};

/// Smooth or GGX glass.
struct Dielectric {
  Textured<float> roughness{0};
  float ior = 1.5f;
  bool thin_walled = false;
  bool multiple_scattering = true;
  float dispersion = 0;

  static void for_each_field(auto&& visit) {
    visit("roughness", roughness_help, &Dielectric::roughness, {unit_range});
    visit("ior", "The index of refraction", &Dielectric::ior,
          {.range = {1, infinity}, .slider = Range<double>{1, 3}});
    visit("thin_walled", "A sheet that does not refract, not a solid", &Dielectric::thin_walled,
          {});
    visit("multiple_scattering", multiple_scattering_help, &Dielectric::multiple_scattering,
          {.is_editable = false});
    visit("dispersion", "20 over the Abbe number", &Dielectric::dispersion,
          {.range = non_negative_range, .slider = Range<double>{0, 2}});
  }
  friend bool operator==(const Dielectric&, const Dielectric&) = default;
};

// The layers of MetallicRoughness are off by default. A scene file that names one starts from its
// `enabled()`.

/// A varnish with an index of 1.5, on top of all other layers.
struct Clearcoat {
  Textured<float> weight{0};
  Textured<float> roughness{0};
  std::optional<NormalMap> normal;

  static Clearcoat enabled() { return {.weight = {1}}; }
  static void for_each_field(auto&& visit) {
    visit("weight", "Coverage", &Clearcoat::weight,
          {.range = unit_range, .edit_name = "clearcoat"});
    visit("roughness", roughness_help, &Clearcoat::roughness,
          {.range = unit_range, .edit_name = "clearcoat_roughness"});
    visit("normal", "The coat ignores the material's normal map", &Clearcoat::normal, {});
  }
  friend bool operator==(const Clearcoat&, const Clearcoat&) = default;
};

/// The glow of fibres at grazing angles.
struct Sheen {
  Textured<Rgb> color{{0, 0, 0}};
  Textured<float> roughness{0};

  static Sheen enabled() { return {.color = {Rgb::all(1)}, .roughness = {0.5f}}; }
  static void for_each_field(auto&& visit) {
    visit("color", "The colour of the glow", &Sheen::color,
          {.range = unit_range, .edit_name = "sheen"});
    visit("roughness", "Spreads the glow from the rim", &Sheen::roughness,
          {.range = unit_range, .edit_name = "sheen_roughness"});
  }
  friend bool operator==(const Sheen&, const Sheen&) = default;
};

/// Stretches highlights along the tangent, as on brushed metal.
struct Anisotropy {
  float strength = 0;
  float rotation = 0;
  std::optional<Texture> texture;

  static Anisotropy enabled() { return {.strength = 1}; }
  static void for_each_field(auto&& visit) {
    visit("strength", "0 leaves highlights round", &Anisotropy::strength,
          {.range = unit_range, .edit_name = "anisotropy"});
    visit("rotation", "Degrees from the tangent towards the bitangent", &Anisotropy::rotation,
          {.slider = Range<double>{-90, 90}, .edit_name = "anisotropy_rotation"});
    visit("directions", "Red and green are a direction, and blue multiplies the strength",
          &Anisotropy::texture, {});
  }
  friend bool operator==(const Anisotropy&, const Anisotropy&) = default;
};

/// Thin-film interference.
struct Iridescence {
  Textured<float> weight{0};
  float ior = 1.3f;
  Textured<float> thickness{400};

  static Iridescence enabled() { return {.weight = {1}}; }
  static void for_each_field(auto&& visit) {
    visit("weight", "Coverage", &Iridescence::weight,
          {.range = unit_range, .edit_name = "iridescence"});
    visit("ior", "The film's index of refraction", &Iridescence::ior,
          {.range = {1, infinity}, .slider = Range<double>{1, 3}, .edit_name = "iridescence_ior"});
    visit("thickness", "In nanometres", &Iridescence::thickness,
          {.range = non_negative_range,
           .slider = Range<double>{0, 1200},
           .edit_name = "iridescence_thickness"});
  }
  friend bool operator==(const Iridescence&, const Iridescence&) = default;
};

/// Diffuse light that leaves by the far side, as in a leaf.
struct DiffuseTransmission {
  Textured<float> weight{0};
  Textured<Rgb> color{{1, 1, 1}};

  static DiffuseTransmission enabled() { return {.weight = {1}}; }
  static void for_each_field(auto&& visit) {
    visit("weight", "The fraction of the diffuse base that transmits", &DiffuseTransmission::weight,
          {.range = unit_range, .edit_name = "diffuse_transmission"});
    visit("color", "Tints the transmitted light", &DiffuseTransmission::color,
          {.range = unit_range, .edit_name = "diffuse_transmission_color"});
  }
  friend bool operator==(const DiffuseTransmission&, const DiffuseTransmission&) = default;
};

/// glTF's material, with glTF's defaults.
struct MetallicRoughness {
  Textured<float> metallic{1};
  Textured<float> roughness{1};
  float ior = 1.5f;
  Textured<float> specular{1};
  Textured<Rgb> specular_color{{1, 1, 1}};
  Textured<float> transmission{0};
  bool thin_walled = true;
  float dispersion = 0;
  Clearcoat clearcoat;
  Sheen sheen;
  Anisotropy anisotropy;
  Iridescence iridescence;
  DiffuseTransmission diffuse_transmission;

  static void for_each_field(auto&& visit) {
    using Self = MetallicRoughness;
    visit("metallic", "0 is plastic and 1 is metal", &Self::metallic, {unit_range});
    visit("roughness", roughness_help, &Self::roughness, {unit_range});
    visit("ior", "The index of refraction", &Self::ior,
          {.range = {1, infinity}, .slider = Range<double>{1, 3}, .group = "Specular and glass"});
    visit("specular", "Scales the non-metal's reflection", &Self::specular, {unit_range});
    visit("specular_color", "Tints that reflection at normal incidence", &Self::specular_color,
          {non_negative_range});
    visit("transmission", "The fraction that refracts instead of diffusing", &Self::transmission,
          {unit_range});
    visit("thin_walled",
          "A sheet that does not refract. The default is true for a material with "
          "diffuse_transmission and no transmission or interior",
          &Self::thin_walled, {});
    visit("dispersion", "20 over the Abbe number", &Self::dispersion,
          {.range = non_negative_range, .slider = Range<double>{0, 2}});
    visit("clearcoat", "Varnish on top", &Self::clearcoat, {.group = "Layers"});
    visit("sheen", "The glow of fibres at grazing angles", &Self::sheen, {});
    visit("anisotropy", "Stretches highlights along the tangent", &Self::anisotropy, {});
    visit("iridescence", "Thin-film interference", &Self::iridescence, {});
    visit("diffuse_transmission", "Diffuse light that leaves by the far side",
          &Self::diffuse_transmission, {});
  }
  friend bool operator==(const MetallicRoughness&, const MetallicRoughness&) = default;
};

/// Shows the material's colour unshaded, to the camera, in mirrors and through glass. It lights
/// nothing, and scatters other light as Lambertian.
struct Unlit {
  friend bool operator==(const Unlit&, const Unlit&) = default;
};

/// No surface, only the boundary of a medium such as fog. Shadow rays pass through it.
struct Volume {
  friend bool operator==(const Volume&, const Volume&) = default;
};

/// The fingerprint includes the index, so a new surface goes at the end.
using Surface = std::variant<Diffuse, Conductor, Dielectric, MetallicRoughness, Unlit, Volume>;

/// The homogeneous medium inside a solid.
struct Medium {
  Rgb absorption{0, 0, 0};
  Rgb scattering{0, 0, 0};
  float anisotropy = 0;

  static void for_each_field(auto&& visit) {
    visit("absorption", "Per unit of world length", &Medium::absorption, {non_negative_range});
    visit("scattering", "Per unit of world length", &Medium::scattering, {non_negative_range});
    visit("anisotropy", "The Henyey-Greenstein g: above 0, light scatters forwards",
          &Medium::anisotropy,
          {.range = {-1, 1},
           .is_open = true,
           .range_error = "must be above -1 and below 1",
           .slider = Range<double>{-0.999, 0.999},
           .edit_name = "scattering_anisotropy"});
  }
  friend bool operator==(const Medium&, const Medium&) = default;
};

enum class AlphaMode : uint8_t {
  opaque,
  mask,  ///< A ray hits where the opacity is at least the cutoff.
  blend  ///< A ray hits with a probability equal to the opacity.
};
inline constexpr std::array<std::string_view, 3> alpha_mode_names{"opaque", "mask", "blend"};

/// A surface, and the fields that all surfaces share.
struct Material {
  std::string name;
  Surface surface;
  Textured<Rgb> color{{0.8f, 0.8f, 0.8f}};
  Textured<Rgb> emission{{0, 0, 0}};
  Medium interior;
  AlphaMode alpha_mode = AlphaMode::opaque;
  Textured<float> opacity{1};
  float alpha_cutoff = 0.5f;
  bool double_sided = true;
  std::optional<NormalMap> normal;
  bool vertex_colors = true;

  static void for_each_field(auto&& visit) {
    visit("color", "Its meaning depends on the type", &Material::color, {unit_range});
    visit("emission", "Emitted radiance", &Material::emission, {non_negative_range});
    visit("interior", "The medium inside", &Material::interior, {.group = "Interior"});
    visit("alpha_mode", "How opacity is used. The default is blend if an opacity is given",
          &Material::alpha_mode,
          {.choices = alpha_mode_names, .choice_noun = "alpha mode", .group = "Visibility"});
    visit("opacity", "Alpha: 0 is fully transparent", &Material::opacity, {unit_range});
    visit("alpha_cutoff", "The lowest opacity that is hit in mask mode", &Material::alpha_cutoff,
          {unit_range});
    visit("double_sided", "If false, only the front emits, and camera rays pass through the back",
          &Material::double_sided, {.leads_group = true});
    visit("normal", "A tangent-space normal map", &Material::normal, {});
    visit("vertex_colors", "Whether a mesh's colors multiply the colour and the opacity",
          &Material::vertex_colors, {.is_editable = false});
  }
  friend bool operator==(const Material&, const Material&) = default;

  bool emits() const { return !is_black(emission.peak()); }
  /// False if alpha makes it fully transparent.
  bool is_visible() const {
    const float least = alpha_mode == AlphaMode::mask ? alpha_cutoff : 1e-3f;
    return alpha_mode == AlphaMode::opaque || opacity.peak() >= least;
  }
  /// Whether alpha can let a ray through.
  bool has_alpha() const {
    const float solid_from = alpha_mode == AlphaMode::mask ? alpha_cutoff : 1;
    return alpha_mode != AlphaMode::opaque && (opacity.texture || opacity.value < solid_from);
  }
  /// The index of refraction inside, if light can enter it as a solid.
  std::optional<float> solid_ior() const {
    const auto* glass = std::get_if<Dielectric>(&surface);
    if (glass != nullptr && !glass->thin_walled) return glass->ior;
    const auto* pbr = std::get_if<MetallicRoughness>(&surface);
    if (pbr != nullptr && !pbr->thin_walled &&
        pbr->transmission.peak() + pbr->diffuse_transmission.weight.peak() > 0) {
      return pbr->ior;
    }
    if (std::holds_alternative<Volume>(surface)) return 1;
    return std::nullopt;
  }
  /// The UV set to generate tangents from, if the material needs tangents.
  std::optional<uint8_t> tangent_uv_set() const {
    if (normal) return normal->texture.uv_set;
    const auto* pbr = std::get_if<MetallicRoughness>(&surface);
    if (pbr != nullptr && pbr->clearcoat.normal) return pbr->clearcoat.normal->texture.uv_set;
    if (pbr != nullptr && pbr->anisotropy.strength > 0) return 0;
    return std::nullopt;
  }
};

/// A value of a material's "type" in scene files.
struct MaterialType {
  std::string_view name;
  std::string_view help;
  Material defaults;
  std::vector<std::string_view> unused;  ///< The fields of Material that this type does not take.

  bool has(std::string_view field) const { return std::ranges::count(unused, field) == 0; }
};

/// Every Surface has an entry. A second entry for a surface is a preset that only files can name.
inline const std::vector<MaterialType>& material_types() {
  const Textured<Rgb> white{Rgb::all(1)};
  const Textured<Rgb> black{Rgb::all(0)};
  static const std::vector<MaterialType> types{
      {"diffuse", "Lambertian. The colour is its albedo", {.surface = Diffuse{}}, {"interior"}},
      {"conductor",
       "Metal. The colour is its reflectance at normal incidence",
       {.surface = Conductor{}, .color = white},
       {"interior"}},
      {"dielectric",
       "Glass. The colour tints the transmitted light",
       {.surface = Dielectric{}, .color = white}},
      {"emissive",
       "A light that reflects nothing",
       {.surface = Diffuse{}, .color = black, .emission = white, .double_sided = false},
       {"color", "interior", "normal"}},
      // glTF's defaults, a rough metal sheet, suit exporters; a person expects solid plastic.
      {"pbr",
       "glTF's metallic-roughness material. The colour is its base colour",
       {.surface = MetallicRoughness{.metallic = {0}, .roughness = {0.5f}, .thin_walled = false}}},
      {"unlit",
       "Shows its colour unshaded, and lights nothing",
       {.surface = Unlit{}},
       {"interior", "normal"}},
      {"volume",
       "No surface, only the boundary of a medium",
       {.surface = Volume{}, .color = white},
       {"color", "emission", "alpha_mode", "opacity", "alpha_cutoff", "double_sided", "normal",
        "vertex_colors"}}};
  return types;
}

inline const MaterialType& type_of(const Surface& surface) {
  return *std::ranges::find_if(material_types(), [&](const MaterialType& type) {
    return type.defaults.surface.index() == surface.index();
  });
}

}  // namespace lambent
