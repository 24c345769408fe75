// What surfaces are made of.
#pragma once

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
};

/// A value, multiplied by a texture if it has one.
template <class T>
struct Textured {
  T value;
  std::optional<Texture> texture;
};

/// Lambertian. The material's colour is its albedo.
struct Diffuse {};

/// GGX metal. The material's colour is its reflectance at normal incidence.
struct Conductor {
  Textured<float> roughness{0};  ///< Perceptual, as in glTF: GGX's alpha is its square.
};

/// Smooth or GGX glass. The material's colour tints the light that passes through the surface.
struct Dielectric {
  Textured<float> roughness{0};
  float ior = 1.5f;
  bool thin_walled = false;  ///< A sheet, which does not bend light, rather than a solid.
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
};

using Surface = std::variant<Diffuse, Conductor, Dielectric, MetallicRoughness>;

/// What fills a solid that light can enter.
struct Medium {
  Rgb absorption{0, 0, 0};  ///< Per unit of world length.
};

enum class AlphaMode : uint8_t {
  opaque,
  mask,  ///< There where opacity is at least the cutoff, else absent.
  blend  ///< There with a probability equal to the opacity.
};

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

  bool emits() const { return !is_black(emission.value); }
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
    if (pbr != nullptr && !pbr->thin_walled && pbr->transmission.value > 0) return pbr->ior;
    return std::nullopt;
  }
};

}  // namespace lambent
