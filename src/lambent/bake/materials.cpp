#include "lambent/bake/materials.hpp"

#include <fmt/core.h>

#include <map>

#include "lambent/kernel/media/medium_stack.hpp"

namespace lambent::bake {
namespace {

namespace feature = kernel::feature;

constexpr float clay_albedo = 0.6f;

float dispersion_of(const Surface& surface) {
  return std::visit(
      [](const auto& kind) {
        if constexpr (requires { kind.dispersion; }) return kind.dispersion;
        return 0.0f;
      },
      surface);
}

float refracted_share_of(const Surface& surface) {
  const auto* pbr = std::get_if<MetallicRoughness>(&surface);
  if (pbr == nullptr) return 1;
  const float refracted = pbr->transmission.peak();
  return refracted / (refracted + (1 - refracted) * pbr->diffuse_transmission.weight.peak());
}

bool has_layers(const MetallicRoughness& surface) {
  return surface.clearcoat.weight.peak() > 0 || !is_black(surface.sheen.color.peak()) ||
         surface.anisotropy.strength > 0 || surface.iridescence.weight.peak() > 0 ||
         surface.diffuse_transmission.weight.peak() > 0;
}

bool is_lambertian(const MetallicRoughness& surface) {
  return !has_layers(surface) && surface.metallic.peak() == 0 && surface.specular.peak() == 0 &&
         surface.transmission.peak() == 0;
}

bool is_smooth_somewhere(const Textured<float>& roughness) {
  const float least = roughness.texture ? min(roughness.value, roughness.low) : roughness.value;
  return kernel::Ggx::from_roughness(least).is_smooth();
}

class MaterialBaker {
 public:
  MaterialBaker() { baked_.arrays.media.emplace_back(); }

  void add(const Material& material) {
    kernel::Material result{};
    result.color = bake(material.color);
    result.emission = bake(material.emission, TextureRole::radiance);
    result.emits = material.emits();
    result.opacity = {1};
    if (material.alpha_mode != AlphaMode::opaque) {
      result.opacity = bake(material.opacity);
      result.alpha_cutoff = material.alpha_mode == AlphaMode::mask ? material.alpha_cutoff : -1;
      baked_.features |= feature::alpha;
    }
    result.double_sided = material.double_sided;
    result.normal = bake(material.normal);
    result.vertex_colors = material.vertex_colors;
    result.unlit = std::holds_alternative<Unlit>(material.surface);
    result.bounds_volume = std::holds_alternative<Volume>(material.surface);
    result.is_pane = is_pane(material);
    result.casts_caustics = casts_caustics(material);
    if (result.is_pane) baked_.features |= feature::panes;
    result.surface =
        std::visit([&](const auto& surface) { return bake(surface); }, material.surface);
    if (const std::optional<float> ior = material.solid_ior()) {
      result.interior = add_medium(material.interior, *ior, dispersion_of(material.surface));
      baked_.arrays.media.back().has_surface = !result.bounds_volume;
      baked_.arrays.media.back().refracted_share = refracted_share_of(material.surface);
    }
    baked_.arrays.materials.push_back(result);
  }

  Materials finish() && {
    // The scene's materials keep their indices, and the phase functions follow.
    for (const auto& [medium, phase] : phases_) {
      baked_.arrays.media[medium].phase_material = next_index(baked_.arrays.materials);
      baked_.arrays.materials.push_back({.surface = phase});
    }
    return std::move(baked_);
  }

 private:
  static kernel::Surface bake(const Diffuse& /*surface*/) { return kernel::Diffuse{}; }

  kernel::Surface bake(const Conductor& surface) {
    baked_.features |= feature::conductor;
    return kernel::Conductor{bake(surface.roughness), surface.multiple_scattering};
  }

  kernel::Surface bake(const Dielectric& surface) {
    baked_.features |= feature::dielectric;
    return kernel::Dielectric{bake(surface.roughness), surface.ior, surface.thin_walled,
                              surface.multiple_scattering};
  }

  kernel::Surface bake(const Unlit& /*surface*/) {
    baked_.features |= feature::surface_detail;
    return kernel::Diffuse{};
  }

  kernel::Surface bake(const Volume& /*surface*/) {
    baked_.features |= feature::volumes;
    return kernel::Diffuse{};
  }

  kernel::Surface bake(const MetallicRoughness& surface) {
    if (is_lambertian(surface)) return kernel::Diffuse{};
    baked_.features |= feature::metallic_roughness;
    const kernel::MetallicRoughness base{bake(surface.metallic),       bake(surface.roughness),
                                         bake(surface.specular),       bake(surface.transmission),
                                         bake(surface.specular_color), surface.ior,
                                         surface.thin_walled};
    if (!has_layers(surface)) return base;

    baked_.features |= feature::layers;
    const Anisotropy& anisotropy = surface.anisotropy;
    if (anisotropy.strength > 0) baked_.features |= feature::surface_detail;  // For the tangents.
    const auto turn = static_cast<float>(radians(anisotropy.rotation));
    return kernel::Layered{
        .base = base,
        .coat_weight = bake(surface.clearcoat.weight),
        .coat_roughness = bake(surface.clearcoat.roughness),
        .coat_normal = bake(surface.clearcoat.normal),
        .sheen_color = bake(surface.sheen.color),
        .sheen_roughness = bake(surface.sheen.roughness),
        .anisotropy = anisotropy.strength,
        .anisotropy_turn = {std::cos(turn), std::sin(turn)},
        .anisotropy_texture = anisotropy.texture
                                  ? add_texture(*anisotropy.texture, TextureRole::number)
                                  : kernel::no_index,
        .film_weight = bake(surface.iridescence.weight),
        .film_ior = surface.iridescence.ior,
        .film_thickness = bake(surface.iridescence.thickness),
        .translucency = bake(surface.diffuse_transmission.weight),
        .translucent_color = bake(surface.diffuse_transmission.color),
    };
  }

  kernel::NormalMap bake(const std::optional<NormalMap>& map) {
    if (!map) return {};
    baked_.features |= feature::surface_detail;
    return {add_texture(map->texture, TextureRole::number), map->scale};
  }

  template <class T>
  kernel::Textured<T> bake(const Textured<T>& parameter,
                           TextureRole role = std::is_same_v<T, Rgb> ? TextureRole::reflectance
                                                                     : TextureRole::number) {
    if (!parameter.texture || parameter.value == parameter.low) return {parameter.value};
    return {parameter.value, add_texture(*parameter.texture, role, Rgb::all(1) * parameter.low)};
  }

  uint32_t add_texture(const Texture& texture, TextureRole role, Rgb low = {}) {
    const auto [image, is_srgb] = texels_for(texture.bitmap, role);
    const auto [bitmap, is_new_bitmap] =
        bitmap_indices_.try_emplace(image.get(), next_index(baked_.bitmaps));
    if (is_new_bitmap) baked_.bitmaps.push_back(image);

    const TextureSource source{bitmap->second,
                               {texture.wrap_u, texture.wrap_v, texture.filter, is_srgb}};
    const auto [handle, is_new_handle] = handles_.try_emplace(source, next_index(baked_.textures));
    if (is_new_handle) baked_.textures.push_back(source);

    baked_.features |= feature::textures | (texture.uv_set != 0 ? feature::surface_detail : 0);
    baked_.arrays.texture_uses.push_back(
        {texture.transform, handle->second, texture.channel, texture.uv_set, low});
    return next_index(baked_.arrays.texture_uses) - 1;
  }

  uint16_t add_medium(const Medium& medium, float ior, float dispersion) {
    if (baked_.arrays.media.size() == kernel::WideMediumStack::medium_limit) {
      throw InputError(fmt::format("the scene has more than {} materials for transparent solids",
                                   kernel::WideMediumStack::medium_limit - 1));
    }
    baked_.features |= feature::solids;
    if (baked_.arrays.media.size() >= kernel::NarrowMediumStack::medium_limit) {
      baked_.features |= feature::many_media;
    }
    if (dispersion > 0 || !is_black(medium.scattering)) baked_.features |= feature::volumes;
    if (!is_black(medium.scattering)) {
      phases_[next_index(baked_.arrays.media)] = phase_of(medium.anisotropy);
    }
    baked_.arrays.media.push_back({medium.absorption, ior, medium.scattering, dispersion});
    return static_cast<uint16_t>(baked_.arrays.media.size() - 1);
  }

  Materials baked_;
  std::map<const TextureImage*, uint32_t> bitmap_indices_;
  std::map<TextureSource, uint32_t> handles_;
  std::map<uint32_t, kernel::Phase> phases_;  ///< By medium.
};

}  // namespace

TextureTexels texels_for(const std::shared_ptr<const TextureImage>& image, TextureRole role) {
  if (image->depth() == TexelDepth::bits8) return {image, role != TextureRole::number};
  const TextureRole as_it_is =
      image->depth() == TexelDepth::floats ? TextureRole::radiance : TextureRole::number;
  return {role == as_it_is ? image : image->linear_fractions()};
}

kernel::HostTexture host_texture(const TextureImage& image, kernel::TexelFormat format) {
  kernel::HostTexture texture{
      .width = image.size().width, .height = image.size().height, .format = format};
  const auto view = [&]<class Texel>(kernel::ConstSpan<Texel>& texels) {
    if (const auto* raster = std::get_if<Raster<Texel>>(&image.texels())) {
      texels = {raster->pixels().data(), checked_cast<uint32_t>(image.size().area(), "a texture")};
    }
  };
  view(texture.texels);
  view(texture.texels_of_16_bits);
  view(texture.float_texels);
  return texture;
}

bool is_pane(const Material& material) {
  if (const auto* glass = std::get_if<Dielectric>(&material.surface)) {
    return glass->thin_walled && is_smooth_somewhere(glass->roughness);
  }
  const auto* pbr = std::get_if<MetallicRoughness>(&material.surface);
  return pbr != nullptr && pbr->thin_walled && pbr->transmission.peak() > 0 &&
         is_smooth_somewhere(pbr->roughness);
}

bool casts_caustics(const Material& material) {
  const auto is_smooth = [](const Textured<float>& roughness) {
    return kernel::Ggx::from_roughness(roughness.peak()).is_smooth();
  };
  if (const auto* metal = std::get_if<Conductor>(&material.surface)) {
    return is_smooth(metal->roughness);
  }
  if (const auto* glass = std::get_if<Dielectric>(&material.surface)) {
    return !glass->thin_walled && is_smooth_somewhere(glass->roughness);
  }
  const auto* pbr = std::get_if<MetallicRoughness>(&material.surface);
  if (pbr == nullptr) return false;
  const bool is_solid_glass = !pbr->thin_walled && pbr->transmission.peak() > 0;
  return is_solid_glass ? is_smooth_somewhere(pbr->roughness)
                        : pbr->metallic.peak() > 0 && is_smooth(pbr->roughness);
}

kernel::ShadingGroup shading_group_of(const Material& material) {
  using enum kernel::ShadingGroup;
  if (std::holds_alternative<Conductor>(material.surface)) return glossy;
  if (std::holds_alternative<Dielectric>(material.surface)) return glass;
  const auto* pbr = std::get_if<MetallicRoughness>(&material.surface);
  if (pbr == nullptr || is_lambertian(*pbr)) return matte;
  if (has_layers(*pbr)) return layered;
  return pbr->transmission.peak() > 0 ? glass : glossy;
}

std::vector<Material> materials_in_effect(const Scene& scene) {
  std::vector<bool> used(scene.materials.size());
  for (const Instance& instance : scene.instances)
    used[scene.meshes[instance.mesh].material] = true;
  for (const Sphere& sphere : scene.spheres) used[sphere.material] = true;

  std::vector<Material> materials = scene.materials;
  for (size_t i = 0; i < materials.size(); ++i) {
    if (!used[i] || (scene.settings.clay && !materials[i].emits())) {
      materials[i] = {.color = {Rgb::all(clay_albedo)},
                      .double_sided = materials[i].double_sided,
                      .vertex_colors = false};
    }
  }
  return materials;
}

Materials bake_materials(std::span<const Material> materials) {
  MaterialBaker baker;
  for (const Material& material : materials) baker.add(material);
  return std::move(baker).finish();
}

}  // namespace lambent::bake
