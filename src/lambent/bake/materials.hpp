// Bakes materials into the kernel's tagged unions, and lists the textures that they read.
#pragma once

#include <span>

#include "lambent/bake/array.hpp"
#include "lambent/kernel/materials/material.hpp"
#include "lambent/kernel/media/grid.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent::bake {

/// What a device makes one `kernel::TextureHandle` from.
struct TextureSource {
  uint32_t bitmap;
  kernel::TexelFormat format;

  friend auto operator<=>(const TextureSource&, const TextureSource&) = default;
};

/// What a texture drives. Only radiance may exceed 1.
enum class TextureRole : uint8_t { number, reflectance, radiance };

struct TextureTexels {
  std::shared_ptr<const TextureImage> image;
  bool is_srgb = false;
};

/// What a device must hold for a picture to play that role: nearly always the picture itself.
TextureTexels texels_for(const std::shared_ptr<const TextureImage>& image, TextureRole role);

/// The picture must outlive the result.
kernel::HostTexture host_texture(const TextureImage& image, kernel::TexelFormat format);

struct Materials {
  kernel::MaterialArrays<Array> arrays;
  std::vector<std::shared_ptr<const TextureImage>> bitmaps;
  std::vector<TextureSource> textures;
  kernel::Features features = 0;
  kernel::GridArrays<Array> grids;
};

/// Nearer to 1, the lobe would be narrower than floats resolve.
inline kernel::Phase phase_of(float anisotropy) { return {clamp(anisotropy, -0.995f, 0.995f)}; }

/// Whether any part of it is a pane: smooth, thin-walled glass, which light passes undeflected.
bool is_pane(const Material& material);

/// Whether it is solid glass that is smooth somewhere, or metal that is smooth all over. Nearly any
/// roughness map could reach zero, and so would make nearly any model a mirror.
bool casts_caustics(const Material& material);

/// The materials that `bake_materials` makes of a scene have the features for all their groups.
kernel::ShadingGroup shading_group_of(const Material& material);

/// The scene's materials as they are to be rendered: with the clay setting applied, and those that
/// no shape uses made plain, so that they cost nothing.
std::vector<Material> materials_in_effect(const Scene& scene);

Materials bake_materials(std::span<const Material> materials);

}  // namespace lambent::bake
