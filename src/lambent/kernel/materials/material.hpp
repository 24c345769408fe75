// The tagged union of all materials.
#pragma once

#include "lambent/kernel/materials/conductor.hpp"
#include "lambent/kernel/materials/dielectric.hpp"
#include "lambent/kernel/materials/diffuse.hpp"
#include "lambent/kernel/materials/layered.hpp"
#include "lambent/kernel/media/medium.hpp"

namespace lambent::kernel {

/// How a surface scatters.
class Surface {
 public:
  enum class Kind : uint32_t { diffuse, conductor, dielectric, metallic_roughness, layered, phase };

  Surface(Diffuse value = {}) : kind_(Kind::diffuse), diffuse(value) {}
  Surface(Conductor value) : kind_(Kind::conductor), conductor(value) {}
  Surface(Dielectric value) : kind_(Kind::dielectric), dielectric(value) {}
  Surface(MetallicRoughness value) : kind_(Kind::metallic_roughness), metallic_roughness(value) {}
  Surface(const Layered& value) : kind_(Kind::layered), layered(value) {}
  Surface(Phase value) : kind_(Kind::phase), phase(value) {}

  /// Calls `visitor` with the member in use. Members that F lacks are not compiled, and to
  /// visit one stops the program rather than give a wrong picture.
  template <Features F, class Visitor>
  LAMBENT_PORTABLE auto visit(Visitor&& visitor) const {
    if constexpr (has(F, feature::conductor)) {
      if (kind_ == Kind::conductor) return visitor(conductor);
    }
    if constexpr (has(F, feature::dielectric)) {
      if (kind_ == Kind::dielectric) return visitor(dielectric);
    }
    if constexpr (has(F, feature::metallic_roughness)) {
      if (kind_ == Kind::metallic_roughness) return visitor(metallic_roughness);
    }
    if constexpr (has(F, feature::layers)) {
      if (kind_ == Kind::layered) return visitor(layered);
    }
    if constexpr (has(F, feature::volumes | feature::grids)) {
      if (kind_ == Kind::phase) return visitor(phase);
    }
    if (kind_ != Kind::diffuse)
      stop_program("a kernel met a material that it was compiled without");
    return visitor(diffuse);
  }

  /// Null unless it is a layered surface, the only kind that can have a clearcoat.
  template <Features F>
  LAMBENT_PORTABLE const Layered* layers() const {
    return has(F, feature::layers) && kind_ == Kind::layered ? &layered : nullptr;
  }

  template <Features F>
  LAMBENT_PORTABLE bool is_diffuse() const {
    return !has(F, feature::conductor | feature::dielectric | feature::metallic_roughness) ||
           kind_ == Kind::diffuse;
  }

 private:
  Kind kind_;
  union {
    Diffuse diffuse;
    Conductor conductor;
    Dielectric dielectric;
    MetallicRoughness metallic_roughness;
    Layered layered;
    Phase phase;
  };
};

struct alignas(16) Material {
  Textured<Rgb> color;
  Textured<Rgb> emission;
  Textured<float> opacity;
  /// Opacity from which a masked surface is there. Negative if opacity is a probability instead.
  float alpha_cutoff;
  uint16_t interior;
  bool double_sided;
  bool emits;
  NormalMap normal;
  bool vertex_colors;
  bool unlit;
  bool bounds_volume;   ///< There is no surface to shade.
  bool is_pane;         ///< Somewhere it is smooth, thin glass.
  bool casts_caustics;  ///< Specular chains bend at it: see caustics/chain.hpp.
  Surface surface;

  template <Features F>
  LAMBENT_PORTABLE Vec4 tint(const TextureReader<F>& read) const {
    return has(F, feature::surface_detail) && vertex_colors ? read.attributes.color
                                                            : Vec4{1, 1, 1, 1};
  }

  template <Features F>
  LAMBENT_PORTABLE Rgb color_at(const TextureReader<F>& read) const {
    return read(color) * tint(read).xyz();
  }

  /// The chance that a ray finds the surface there.
  template <Features F>
  LAMBENT_PORTABLE float coverage(const TextureReader<F>& read) const {
    const float value = read(opacity) * tint(read).w;
    if (alpha_cutoff < 0) return value;
    return value >= alpha_cutoff ? 1 : 0;
  }

  /// `cosine` is that between the way out and the clearcoat's normal. As KHR_materials_clearcoat
  /// says, the coat holds back the share that its Fresnel term gives.
  template <Features F>
  LAMBENT_PORTABLE Rgb emitted(const TextureReader<F>& read, bool from_front, float cosine) const {
    if (!from_front && !double_sided) return {};
    const Layered* layered = surface.layers<F>();
    if (layered == nullptr) return read(emission);
    const float fresnel = mix(normal_reflectance(1.5f), 1.0f, schlick_weight(std::abs(cosine)));
    return read(emission) * (1 - read(layered->coat_weight) * fresnel);
  }
};

/// All that gives a scene's surfaces their look. See GeometryArrays.
template <template <class> class Array>
struct MaterialArrays {
  Array<Material> materials;
  Array<Medium> media;
  Array<TextureUse> texture_uses;

  template <template <class> class To, class Convert>
  MaterialArrays<To> map(Convert&& convert) const {
    return {named(convert(materials), "materials"), named(convert(media), "media"),
            named(convert(texture_uses), "texture_uses")};
  }
};

struct Appearance : MaterialArrays<ConstSpan> {
  ConstSpan<TextureHandle> textures;
  ConstSpan<AlbedoTables> tables;

  template <Features F>
  LAMBENT_PORTABLE TextureReader<F> reader(const SurfaceAttributes& attributes) const {
    return {texture_uses, textures, attributes};
  }
};

}  // namespace lambent::kernel
