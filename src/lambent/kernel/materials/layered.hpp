// glTF's material with its optional layers: clearcoat over sheen over a base that may be brushed,
// iridescent or translucent. Layers are combined by albedo scaling: each passes on the light that
// it does not reflect.
#pragma once

#include "lambent/kernel/materials/metallic_roughness.hpp"
#include "lambent/kernel/materials/shading_frame.hpp"
#include "lambent/kernel/materials/sheen.hpp"
#include "lambent/kernel/materials/thin_film.hpp"

namespace lambent::kernel {

/// Like IsotropicMicrofacets, but with optional anisotropy along x and an optional thin film.
struct LayeredMicrofacets {
  IsotropicMicrofacets plain;
  float anisotropy;
  float film_weight;
  ThinFilm film;
  Rgb metal_f0{};  ///< The metal's part of the reflectance at normal incidence.
  /// The shares of the surface that are metal and opaque dielectric. The rest is glass.
  float metal_weight = 0;
  float dielectric_weight = 1;

  LAMBENT_PORTABLE Ggx ggx() const {
    const float alpha = plain.ggx().alpha;
    const float stretched = mix(alpha, 1.0f, square(anisotropy));
    return {stretched, min(max(alpha, Ggx::least_alpha), stretched)};
  }
  LAMBENT_PORTABLE SplitAlbedo albedo(Vec3 view) const {
    return is_isotropic() ? plain.albedo(view)
                          : plain.tables->anisotropic(ggx().alpha, ggx().alpha_y, view);
  }
  LAMBENT_PORTABLE SplitAlbedo mean_albedo() const {
    return is_isotropic() ? plain.mean_albedo()
                          : plain.tables->mean_anisotropic(ggx().alpha, ggx().alpha_y);
  }

  /// The film is not linear in what lies under it, so metal and dielectric are taken apart again.
  LAMBENT_PORTABLE Rgb fresnel(Rgb f0, float f90, float cosine) const {
    const Rgb bare = IsotropicMicrofacets::fresnel(f0, f90, cosine);
    if (film_weight <= 0) return bare;
    Rgb filmed{};
    LAMBENT_KEEP_LOOP  // One copy of the film's long code serves both.
        for (int part = 0; part < 2; ++part) {
      const float weight = part == 0 ? metal_weight : dielectric_weight;
      if (weight < 1e-6f) continue;
      filmed += film.reflectance((part == 0 ? metal_f0 : f0 - metal_f0) / weight, cosine) * weight;
    }
    return mix(bare, filmed, film_weight);
  }
  LAMBENT_PORTABLE Rgb dielectric_albedo(Rgb f0, float f90, Vec3 view, SplitAlbedo single) const {
    if (film_weight <= 0 || dielectric_weight <= 0) {
      return IsotropicMicrofacets::dielectric_albedo(f0, f90, view, single);
    }
    return mix(single.with(f0, Rgb::all(f90)), film_albedo(f0, view, single), film_weight);
  }
  /// A film makes even a black metal reflect.
  LAMBENT_PORTABLE float metal_albedo(Rgb f0, SplitAlbedo single) const {
    return IsotropicMicrofacets::metal_albedo(max(f0, Rgb::all(0.1f * film_weight)), single);
  }

  using Boundary = FilmedGlass;
  LAMBENT_PORTABLE Boundary boundary(const Glass& glass) const {
    return {glass, film_weight, film};
  }

 private:
  /// The film's albedo is not tabulated, so what the film adds to Schlick's term is averaged over a
  /// Fibonacci lattice of visible facets. Both reach 1 at grazing angles, so a few are enough.
  LAMBENT_PORTABLE Rgb film_albedo(Rgb f0, Vec3 view, SplitAlbedo single) const {
    constexpr int count = 13;
    const bool is_smooth = ggx().is_smooth();
    Rgb added{};
    float total = 1e-20f;
    LAMBENT_KEEP_LOOP
    for (int i = 0; i < (is_smooth ? 1 : count); ++i) {
      const Vec2 u{0.5f + static_cast<float>(i), 0.5f + static_cast<float>(i * 5 % count)};
      const Vec3 normal =
          is_smooth ? Vec3{0, 0, 1} : ggx().sample_visible_normal(view, u * (1.0f / count));
      const Vec3 light = reflect(view, normal);
      if (light.z <= 0) continue;
      const float weight = ggx().g2_over_g1(view, light);
      const float cosine = dot(view, normal);
      added +=
          (film.reflectance(f0, cosine) - IsotropicMicrofacets::fresnel(f0, 1, cosine)) * weight;
      total += weight;
    }
    return max(single.with(f0, Rgb::all(1)) + added * (single.white() / total), Rgb{});
  }

  LAMBENT_PORTABLE bool is_isotropic() const { return ggx().alpha_y == ggx().alpha; }
};

/// The clearcoat's and the sheen's parameters at one point.
struct Layers {
  float coat_weight;
  float coat_roughness;
  Vec3 coat_normal;
  Rgb sheen_color;
  float sheen_roughness;
};

class LayeredBsdf {
 public:
  /// `grain` is the unit direction of the base's anisotropy in the shading frame.
  LAMBENT_PORTABLE LayeredBsdf(const AlbedoTables& tables, Vec3 view, const Layers& layers,
                               Vec2 grain, const LayeredMicrofacets& microfacets,
                               const MetallicRoughnessValues& base)
      : view_(view),
        grain_(grain),
        coat_frame_(Frame::around(keep_reflection_above(layers.coat_normal, {0, 0, 1}, view))),
        coat_{{&tables, layers.coat_roughness},
              Rgb::all(coat_f0 * layers.coat_weight),
              layers.coat_weight},
        sheen_(SheenLobe::from_roughness(layers.sheen_roughness)),
        base_(tables, microfacets, along_grain(view), base) {
    coat_share_ =
        min(coat_.microfacets.albedo(coat_view()).with(coat_f0, 1.0f) * layers.coat_weight, 1.0f);
    sheen_color_ = layers.sheen_color * (1 - coat_share_);
    sheen_share_ = max_component(sheen_color_) * sheen_.albedo(tables, view);
    base_share_ = max(1 - coat_share_ - sheen_share_, 0.0f);
  }

  LAMBENT_PORTABLE BsdfValue eval(Vec3 light) const {
    BsdfValue sum;
    sum.add(base_.eval(along_grain(light)), base_share_, base_share_);
    if (light.z <= 0) return sum;
    if (coat_share_ > 0)
      sum.add(coat_.eval(coat_view(), coat_frame_.to_local(light)), 1, coat_share_);
    if (sheen_share_ > 0) {
      const float value = sheen_.eval(*coat_.microfacets.tables, view_, light);
      sum.add({sheen_color_ * value, cap_pdf(1)}, 1, sheen_share_);
    }
    return sum;
  }

  // Each layer is sampled with the fraction of light that it takes, so the base's weight needs no
  // correction.
  LAMBENT_PORTABLE BsdfSample pick(Vec2 u, float lobe) const {
    if (lobe < coat_share_) {
      BsdfSample coat = coat_.pick(coat_view(), u, coat_share_);
      coat.direction = coat_frame_.to_world(coat.direction);
      return coat.direction.z > 0 ? coat : BsdfSample{};
    }
    const float rest = lobe - coat_share_ - sheen_share_;
    if (rest < 0) return BsdfSample::towards(sample_cap(u, 1));
    BsdfSample base = base_.pick(u, min(rest / base_share_, one_below_one));
    base.direction = from_grain(base.direction);
    return base;
  }

  LAMBENT_PORTABLE BsdfSample sample(Vec2 u, float lobe) const {
    return weigh(*this, pick(u, lobe));
  }

  LAMBENT_PORTABLE Rgb straight_through() const { return base_.straight_through() * base_share_; }
  /// Without the coat's reflection, which has a normal of its own.
  LAMBENT_PORTABLE SpecularLobes specular() const {
    SpecularLobes lobes = base_.specular().scaled(base_share_);
    lobes.refraction = from_grain(lobes.refraction);
    return lobes;
  }
  LAMBENT_PORTABLE float wide_share() const {
    return base_.wide_share() * base_share_ + sheen_share_;
  }

 private:
  static constexpr float coat_f0 = 0.04f;

  LAMBENT_PORTABLE Vec3 along_grain(Vec3 v) const {
    return {v.x * grain_.x + v.y * grain_.y, v.y * grain_.x - v.x * grain_.y, v.z};
  }
  LAMBENT_PORTABLE Vec3 from_grain(Vec3 v) const {
    return {v.x * grain_.x - v.y * grain_.y, v.x * grain_.y + v.y * grain_.x, v.z};
  }
  LAMBENT_PORTABLE Vec3 coat_view() const {
    const Vec3 view = coat_frame_.to_local(view_);
    return {view.x, view.y, max(view.z, 1e-6f)};
  }

  Vec3 view_;
  Vec2 grain_;
  Frame coat_frame_;
  GlossyLobe<IsotropicMicrofacets> coat_;
  SheenLobe sheen_;
  MetallicRoughnessBsdf<LayeredMicrofacets> base_;
  Rgb sheen_color_;
  float coat_share_, sheen_share_, base_share_;
};

struct Layered {
  MetallicRoughness base;
  Textured<float> coat_weight{0};
  Textured<float> coat_roughness{0};
  NormalMap coat_normal;
  Textured<Rgb> sheen_color{};
  Textured<float> sheen_roughness{0};
  float anisotropy = 0;
  Vec2 anisotropy_turn{1, 0};  ///< A cosine and a sine.
  uint32_t anisotropy_texture = no_index;
  Textured<float> film_weight{0};
  float film_ior = 1;
  Textured<float> film_thickness{0};
  Textured<float> translucency{0};
  Textured<Rgb> translucent_color{};

  template <Features F>
  LAMBENT_PORTABLE LayeredBsdf at(const ShadingContext<F>& context) const {
    const TextureReader<F>& read = context.read;
    MetallicRoughnessValues values = base.values(context);
    values.translucency = read(translucency);
    values.translucent_color = read(translucent_color);

    const Vec3 brush = anisotropy_texture == no_index
                           ? Vec3{1, 0.5f, 1}
                           : read.fetch(read.uses[anisotropy_texture]).xyz();
    const Vec2 turn = anisotropy_turn * (2 * brush.x - 1) +
                      Vec2{-anisotropy_turn.y, anisotropy_turn.x} * (2 * brush.y - 1);
    const Vec3 along = context.tangents.to_world({turn.x, turn.y, 0});
    const Vec3 grain = unit_or({along.x, along.y, 0}, {1, 0, 0});

    const Layers layers{read(coat_weight), read(coat_roughness),
                        unit_or(context.tangents.to_world(read(coat_normal)), {0, 0, 1}),
                        read(sheen_color), read(sheen_roughness)};
    const LayeredMicrofacets microfacets{{&context.tables, values.roughness},
                                         anisotropy * brush.z,
                                         read(film_weight),
                                         {film_ior, read(film_thickness)},
                                         values.base_color * values.metallic,
                                         values.metallic,
                                         (1 - values.metallic) * (1 - values.transmission)};
    return {context.tables, context.view, layers, {grain.x, grain.y}, microfacets, values};
  }
};

}  // namespace lambent::kernel
