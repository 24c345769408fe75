#include "lambent/bake/materials.hpp"

#include <fmt/core.h>

#include <map>

#include "lambent/kernel/materials/medium_stack.hpp"

namespace lambent::bake {
namespace {

namespace feature = kernel::feature;

constexpr float clay_albedo = 0.6f;

class MaterialBaker {
 public:
  MaterialBaker() { baked_.arrays.media.emplace_back(); }

  void add(const Material& material) {
    kernel::Material result{};
    result.color = bake(material.color);
    result.emission = bake(material.emission);
    result.opacity = {1};
    if (material.has_alpha()) {
      result.opacity = bake(material.opacity);
      result.alpha_cutoff = material.alpha_mode == AlphaMode::mask ? material.alpha_cutoff : -1;
      baked_.features |= feature::alpha;
    }
    result.double_sided = material.double_sided;
    result.surface =
        std::visit([&](const auto& surface) { return bake(surface); }, material.surface);
    if (const std::optional<float> ior = material.solid_ior()) {
      result.interior = add_medium({material.interior.absorption, *ior});
    }
    baked_.arrays.materials.push_back(result);
  }

  Materials finish() && { return std::move(baked_); }

 private:
  static kernel::Surface bake(const Diffuse& /*surface*/) { return kernel::Diffuse{}; }

  kernel::Surface bake(const Conductor& surface) {
    baked_.features |= feature::conductor;
    return kernel::Conductor{bake(surface.roughness)};
  }

  kernel::Surface bake(const Dielectric& surface) {
    baked_.features |= feature::dielectric;
    return kernel::Dielectric{bake(surface.roughness), surface.ior, surface.thin_walled};
  }

  kernel::Surface bake(const MetallicRoughness& surface) {
    if (surface.metallic.value == 0 && surface.specular.value == 0 &&
        surface.transmission.value == 0) {
      return kernel::Diffuse{};
    }
    baked_.features |= feature::metallic_roughness;
    return kernel::MetallicRoughness{bake(surface.metallic),       bake(surface.roughness),
                                     bake(surface.specular),       bake(surface.transmission),
                                     bake(surface.specular_color), surface.ior,
                                     surface.thin_walled};
  }

  template <class T>
  kernel::Textured<T> bake(const Textured<T>& parameter) {
    if (!parameter.texture || parameter.value == T{}) return {parameter.value};
    return {parameter.value, add_texture(*parameter.texture, std::is_same_v<T, Rgb>)};
  }

  uint32_t add_texture(const Texture& texture, bool is_color) {
    const auto [bitmap, is_new_bitmap] =
        bitmap_indices_.try_emplace(texture.bitmap.get(), next_index(baked_.bitmaps));
    if (is_new_bitmap) baked_.bitmaps.push_back(texture.bitmap);

    const TextureSource source{bitmap->second,
                               {texture.wrap_u, texture.wrap_v, texture.filter, is_color}};
    const auto [handle, is_new_handle] = handles_.try_emplace(source, next_index(baked_.textures));
    if (is_new_handle) baked_.textures.push_back(source);

    baked_.features |= feature::textures;
    baked_.arrays.texture_uses.push_back({texture.transform, handle->second, texture.channel});
    return next_index(baked_.arrays.texture_uses) - 1;
  }

  uint16_t add_medium(const kernel::Medium& medium) {
    if (baked_.arrays.media.size() == kernel::MediumStack::medium_limit) {
      throw InputError(fmt::format("the scene has more than {} materials for transparent solids",
                                   kernel::MediumStack::medium_limit - 1));
    }
    baked_.features |= feature::solids;
    baked_.arrays.media.push_back(medium);
    return static_cast<uint16_t>(baked_.arrays.media.size() - 1);
  }

  Materials baked_;
  std::map<const Bitmap*, uint32_t> bitmap_indices_;
  std::map<TextureSource, uint32_t> handles_;
};

}  // namespace

std::vector<Material> materials_in_effect(const Scene& scene) {
  std::vector<bool> used(scene.materials.size());
  for (const Instance& instance : scene.instances)
    used[scene.meshes[instance.mesh].material] = true;
  for (const Sphere& sphere : scene.spheres) used[sphere.material] = true;

  std::vector<Material> materials = scene.materials;
  for (size_t i = 0; i < materials.size(); ++i) {
    if (!used[i] || (scene.settings.clay && !materials[i].emits())) {
      materials[i] = {.color = {Rgb::all(clay_albedo)}, .double_sided = materials[i].double_sided};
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
