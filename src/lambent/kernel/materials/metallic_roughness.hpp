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
};

class MetallicRoughnessBsdf {
 public:
  LAMBENT_PORTABLE MetallicRoughnessBsdf(const AlbedoTables& tables, Vec3 view,
                                         const MetallicRoughnessValues& values)
      : tables_(tables), view_(view), roughness_(values.roughness) {
    const float metal = values.metallic;
    const float opaque = (1 - metal) * (1 - values.transmission);
    glass_weight_ = (1 - metal) * values.transmission;

    // Metal and dielectric share their facets, so one lobe serves both.
    const Rgb coat_f0 =
        min(values.specular_color * normal_reflectance(values.ior), Rgb::all(1)) * values.specular;
    glossy_ = {Ggx::from_roughness(roughness_), values.base_color * metal + coat_f0 * opaque,
               metal + values.specular * opaque};
    coat_f0_ = max_component(coat_f0);
    coat_f90_ = values.specular;

    const SplitAlbedo single = tables.reflection(roughness_, view.z);
    const SplitAlbedo mean_single = tables.mean_reflection(roughness_);
    base_ = {values.base_color * (opaque * max(past_coat(single), 0.0f)), past_coat(mean_single)};
    if (metal > 0 && !glossy_.ggx.is_smooth()) {
      multiple_ = multiple_scattering(values.base_color, single, mean_single);
      multiple_.albedo *= metal;
    }
    if (glass_weight_ > 0) {
      glass_ = {tables, view,
                Glass{values.base_color, roughness_, values.relative_ior, values.thin_walled,
                      values.specular, values.specular_color}};
    }

    const float glossy = single.with(average(glossy_.f0), glossy_.f90);
    const float wide = average(base_.albedo + multiple_.albedo);
    const float per_total = 1 / max(glossy + wide + glass_weight_, 1e-20f);
    glossy_probability_ = glossy * per_total;
    wide_probability_ = wide * per_total;
    glass_probability_ = glass_weight_ * per_total;
  }

  LAMBENT_PORTABLE BsdfValue eval(Vec3 light) const {
    BsdfValue sum;
    if (light.z > 0) {
      const SplitAlbedo single = tables_.reflection(roughness_, light.z);
      sum = {base_.eval(light, past_coat(single)) + multiple_.eval(light, 1 - single.white()),
             cosine_hemisphere_pdf(light) * wide_probability_};
      sum.add(glossy_.eval(view_, light), 1, glossy_probability_);
    }
    if (glass_weight_ > 0) sum.add(glass_.eval(light), glass_weight_, glass_probability_);
    return sum;
  }

  LAMBENT_PORTABLE BsdfSample sample(Vec2 u, float lobe) const {
    Vec3 light;
    if (lobe < glass_probability_) {
      const BsdfSample glass = glass_.sample(u, min(lobe / glass_probability_, one_below_one));
      if (glass.pdf == 0 || glass_.is_specular()) {
        return {glass.direction, glass.weight * (glass_weight_ / glass_probability_), glass.pdf};
      }
      light = glass.direction;
    } else if (lobe < glass_probability_ + glossy_probability_) {
      if (glossy_.ggx.is_smooth()) return glossy_.mirror(view_, glossy_probability_);
      light = glossy_.sample_direction(view_, u);
      if (light.z <= 0) return {};
    } else {
      light = sample_cosine_hemisphere(u);
    }
    return BsdfSample::from(light, eval(light));
  }

 private:
  /// The share of light that the dielectric's reflection leaves for the base.
  LAMBENT_PORTABLE float past_coat(SplitAlbedo single) const {
    return 1 - single.with(coat_f0_, coat_f90_);
  }

  const AlbedoTables& tables_;
  Vec3 view_;
  float roughness_;
  GlossyLobe glossy_{};
  float coat_f0_, coat_f90_;
  RemainderLobe base_{};
  RemainderLobe multiple_{};
  DielectricBsdf glass_;
  float glass_weight_;
  float glossy_probability_, wide_probability_, glass_probability_;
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
  LAMBENT_PORTABLE MetallicRoughnessBsdf at(const ShadingContext<F>& context) const {
    const TextureReader<F>& read = context.read;
    return {context.tables, context.view,
            MetallicRoughnessValues{context.color, read(metallic), read(roughness), ior,
                                    read(specular), read(specular_color), read(transmission),
                                    thin_walled, thin_walled ? ior : context.relative_ior}};
  }
};

}  // namespace lambent::kernel
