// What surfaces are made of.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "lambent/base/texture_addressing.hpp"
#include "lambent/image/image.hpp"

namespace lambent {

/// A bitmap and how to read it. (0, 0) is its top left corner, as in glTF. The slot that it fills
/// says how texels are decoded: as sRGB in a colour, linearly in a number.
struct Texture {
  std::shared_ptr<const Bitmap> bitmap;
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  TextureFilter filter = TextureFilter::linear;
  Channel channel = Channel::red;  ///< The one that a number is read from.
  UvTransform transform;
  uint8_t uv_set = 0;  ///< 0 or 1.
};

/// A value, or with a texture a blend from `low` where that is black to `value` where it is white.
template <class T>
struct Textured {
  T value;
  std::optional<Texture> texture;
  T low{};

  /// The most that it is anywhere.
  T peak() const { return texture ? max(value, low) : value; }
};

/// Directions in the frame of a mesh's tangents, as in glTF: red to the right, green up.
struct NormalMap {
  Texture texture;
  float scale = 1;  ///< Multiplies the red and green components.
};

/// Lambertian. The material's colour is its albedo.
struct Diffuse {};

/// GGX metal. The material's colour is its reflectance at normal incidence.
struct Conductor {
  Textured<float> roughness{0};  ///< Perceptual, as in glTF: GGX's alpha is its square.
  /// Without it, light that meets a second facet is lost, as in many renderers.
  bool multiple_scattering = true;
};

/// Smooth or GGX glass. The material's colour tints the light that passes through the surface.
struct Dielectric {
  Textured<float> roughness{0};
  float ior = 1.5f;
  bool thin_walled = false;  ///< A sheet, which does not bend light, rather than a solid.
  bool multiple_scattering = true;
  float dispersion = 0;  ///< 20 over the Abbe number.
};

/// A layer of varnish with an index of 1.5, over all else.
struct Clearcoat {
  Textured<float> weight{0};
  Textured<float> roughness{0};
  std::optional<NormalMap> normal;  ///< It does not follow the material's.
};

/// The glow of fibres at grazing angles.
struct Sheen {
  Textured<Rgb> color{{0, 0, 0}};
  Textured<float> roughness{0};
};

/// Stretches highlights along the tangent, as brushing does.
struct Anisotropy {
  float strength = 0;
  float rotation = 0;  ///< Degrees from the tangent towards the bitangent.
  /// Red and green are a direction, as in a normal map. Blue multiplies the strength.
  std::optional<Texture> texture;
};

/// Interference in a thin film.
struct Iridescence {
  Textured<float> weight{0};
  float ior = 1.3f;
  Textured<float> thickness{400};  ///< In nanometres.
};

/// The share of the diffuse base that scatters to the far side, as in a leaf.
struct DiffuseTransmission {
  Textured<float> weight{0};
  Textured<Rgb> color{{1, 1, 1}};
};

/// glTF's material, with glTF's defaults. The material's colour is its base colour.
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
};

/// Shows the material's colour as it is to the camera, in mirrors and through glass. It lights
/// nothing, and to light from elsewhere it is Lambertian.
struct Unlit {};

/// No surface at all, only the bounds of the medium inside, such as fog. Shadow rays pass through.
struct Volume {};

using Surface = std::variant<Diffuse, Conductor, Dielectric, MetallicRoughness, Unlit, Volume>;

/// What fills a solid that light can enter.
struct Medium {
  Rgb absorption{0, 0, 0};  ///< Per unit of world length.
  Rgb scattering{0, 0, 0};  ///< Likewise.
  float anisotropy = 0;     ///< Henyey and Greenstein's g: above 0, light tends to go on forwards.
};

enum class AlphaMode : uint8_t {
  opaque,
  mask,  ///< There where opacity is at least the cutoff, else absent.
  blend  ///< There with a probability equal to the opacity.
};
inline constexpr std::array<std::string_view, 3> alpha_mode_names{"opaque", "mask", "blend"};

struct Material {
  std::string name;
  Surface surface;
  Textured<Rgb> color{{0.8f, 0.8f, 0.8f}};
  Textured<Rgb> emission{{0, 0, 0}};  ///< Radiance.
  Medium interior;
  AlphaMode alpha_mode = AlphaMode::opaque;
  Textured<float> opacity{1};
  float alpha_cutoff = 0.5f;
  /// If not, it emits from its front only and camera rays pass through its back.
  bool double_sided = true;
  std::optional<NormalMap> normal;
  /// Whether a mesh's vertex colours multiply the colour and the opacity.
  bool vertex_colors = true;

  bool emits() const { return !is_black(emission.peak()); }
  /// Whether a ray can find the surface absent.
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
  /// If it needs its meshes to have tangents, the set of texture coordinates that they follow.
  std::optional<uint8_t> tangent_uv_set() const {
    if (normal) return normal->texture.uv_set;
    const auto* pbr = std::get_if<MetallicRoughness>(&surface);
    if (pbr != nullptr && pbr->clearcoat.normal) return pbr->clearcoat.normal->texture.uv_set;
    if (pbr != nullptr && pbr->anisotropy.strength > 0) return 0;
    return std::nullopt;
  }
};

}  // namespace lambent
