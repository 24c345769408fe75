// glTF's material: a mix of metal, a dielectric over a diffuse base, and glass.
#pragma once

#include "lambent/kernel/materials/dielectric.hpp"
#include "lambent/kernel/materials/reflection.hpp"

namespace lambent::kernel {

/// The parameters at one point.
struct MetallicRoughnessValues {
  Rgb base_color;
  float metallic;
  float roughness;
  float ior;
  float specular;
  Rgb specular_color;
  float transmission;
  bool thin_walled;
  float relative_ior;
  /// The share of the diffuse base that scatters to the far side, and its colour there.
  float translucency = 0;
  Rgb translucent_color{};
};

template <class Microfacets>
class MetallicRoughnessBsdf {
 public:
  LAMBENT_PORTABLE MetallicRoughnessBsdf(const AlbedoTables& tables, const Microfacets& microfacets,
                                         Vec3 view, const MetallicRoughnessValues& values)
      : view_(view) {
    const float metal = values.metallic;
    const float opaque = (1 - metal) * (1 - values.transmission);
    glass_weight_ = (1 - metal) * values.transmission;

    // Metal and dielectric share their facets, so one lobe serves both.
    const Rgb coat_f0 =
        min(values.specular_color * normal_reflectance(values.ior), Rgb::all(1)) * values.specular;
    glossy_ = {microfacets, values.base_color * metal + coat_f0 * opaque,
               metal + values.specular * opaque};
    coat_f0_ = max_component(coat_f0);
    coat_f90_ = values.specular;

    const SplitAlbedo single = microfacets.albedo(view);
    const SplitAlbedo mean_single = microfacets.mean_albedo();
    const Rgb reflected = microfacets.dielectric_albedo(coat_f0, coat_f90_, view, single);
    const float to_base = max(1 - max_component(reflected), 0.0f) * opaque;
    base_ = {values.base_color * to_base * (1 - values.translucency), past_coat(mean_single)};
    if (values.translucency > 0)
      through_ = values.translucent_color * to_base * values.translucency;
    if (metal > 0 && !glossy_.is_smooth()) {
      multiple_ = multiple_scattering(values.base_color, single, mean_single);
      multiple_.albedo *= metal;
    }
    if (glass_weight_ > 0) {
      glass_ = {tables, view,
                microfacets.boundary({values.base_color, values.roughness, values.relative_ior,
                                      values.thin_walled, values.specular, values.specular_color})};
    }

    const float glossy =
        microfacets.metal_albedo(values.base_color, single) * metal + average(reflected) * opaque;
    const float wide = average(base_.albedo + multiple_.albedo);
    const float per_total = 1 / max(glossy + wide + average(through_) + glass_weight_, 1e-20f);
    glossy_probability_ = glossy * per_total;
    wide_probability_ = wide * per_total;
    glass_probability_ = glass_weight_ * per_total;
    if (values.translucency > 0) through_probability_ = average(through_) * per_total;
  }

  LAMBENT_PORTABLE BsdfValue eval(Vec3 light) const {
    BsdfValue sum;
    if (light.z > 0) {
      const SplitAlbedo single = glossy_.microfacets.albedo(light);
      sum = {base_.eval(light, past_coat(single)) + multiple_.eval(light, 1 - single.white()),
             cosine_hemisphere_pdf(light) * wide_probability_};
      sum.add(glossy_.eval(view_, light), 1, glossy_probability_);
    } else if (through_probability_ > 0) {
      const float pdf = cosine_hemisphere_pdf(-light);
      sum = {through_ * pdf, pdf * through_probability_};
    }
    if (glass_weight_ > 0) sum.add(glass_.eval(light), glass_weight_, glass_probability_);
    return sum;
  }

  LAMBENT_PORTABLE BsdfSample pick(Vec2 u, float lobe) const {
    if (lobe < glass_probability_) {
      const BsdfSample glass = glass_.pick(u, min(lobe / glass_probability_, one_below_one));
      return {glass.direction, glass.weight * (glass_weight_ / glass_probability_), glass.pdf};
    }
    if (lobe < glass_probability_ + glossy_probability_)
      return glossy_.pick(view_, u, glossy_probability_);
    const Vec3 up = sample_cosine_hemisphere(u);
    return BsdfSample::towards(through_probability_ > 0 && 1 - lobe <= through_probability_ ? -up
                                                                                            : up);
  }

  LAMBENT_PORTABLE BsdfSample sample(Vec2 u, float lobe) const {
    return weigh(*this, pick(u, lobe));
  }

  LAMBENT_PORTABLE Rgb straight_through() const {
    return glass_weight_ > 0 ? glass_.straight_through() * glass_weight_ : Rgb{};
  }

  LAMBENT_PORTABLE SpecularLobes specular() const {
    SpecularLobes lobes =
        glass_weight_ > 0 ? glass_.specular().scaled(glass_weight_) : SpecularLobes{};
    lobes.reflected += glossy_.mirrored(view_);
    return lobes;
  }

  LAMBENT_PORTABLE float wide_share() const {
    return wide_probability_ + glossy_probability_ * glossy_.wide_share();
  }

 private:
  /// The fraction of light that passes the dielectric's specular reflection and reaches the base.
  LAMBENT_PORTABLE float past_coat(SplitAlbedo single) const {
    return 1 - single.with(coat_f0_, coat_f90_);
  }

  Vec3 view_;
  GlossyLobe<Microfacets> glossy_{};
  float coat_f0_, coat_f90_;
  CompensationLobe base_{};
  CompensationLobe multiple_{};
  Rgb through_{};
  DielectricBsdf<typename Microfacets::Boundary> glass_;
  float glass_weight_;
  float glossy_probability_, wide_probability_, glass_probability_;
  float through_probability_ = 0;
};

struct MetallicRoughness {
  Textured<float> metallic;
  Textured<float> roughness;
  Textured<float> specular;
  Textured<float> transmission;
  Textured<Rgb> specular_color;
  float ior;
  bool thin_walled;

  template <Features F>
  LAMBENT_PORTABLE MetallicRoughnessValues values(const ShadingContext<F>& context) const {
    const TextureReader<F>& read = context.read;
    return {context.color,
            read(metallic),
            read(roughness),
            ior,
            read(specular),
            read(specular_color),
            read(transmission),
            thin_walled,
            thin_walled ? ior : context.relative_ior};
  }

  template <Features F>
  LAMBENT_PORTABLE MetallicRoughnessBsdf<IsotropicMicrofacets> at(
      const ShadingContext<F>& context) const {
    const MetallicRoughnessValues here = values(context);
    return {context.tables, {&context.tables, here.roughness}, context.view, here};
  }
};

}  // namespace lambent::kernel
