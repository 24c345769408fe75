// Metal: GGX reflection with Schlick's Fresnel term, and energy compensation.
#pragma once

#include "lambent/kernel/materials/reflection.hpp"

namespace lambent::kernel {

class ConductorBsdf {
 public:
  LAMBENT_PORTABLE ConductorBsdf(IsotropicMicrofacets microfacets, Vec3 view, Rgb f0,
                                 bool compensated)
      : view_(view), glossy_{microfacets, f0, 1} {
    if (glossy_.is_smooth() || !compensated) return;
    const SplitAlbedo single = microfacets.albedo(view);
    multiple_ = multiple_scattering(f0, single, microfacets.mean_albedo());
    const float glossy_albedo = single.with(average(f0), 1.0f);
    glossy_probability_ = glossy_albedo / (glossy_albedo + average(multiple_.albedo));
  }

  LAMBENT_PORTABLE BsdfValue eval(Vec3 light) const {
    if (glossy_.is_smooth() || light.z <= 0) return {};
    const float left = 1 - glossy_.microfacets.albedo(light).white();
    BsdfValue sum{multiple_.eval(light, left),
                  cosine_hemisphere_pdf(light) * (1 - glossy_probability_)};
    sum.add(glossy_.eval(view_, light), 1, glossy_probability_);
    return sum;
  }

  LAMBENT_PORTABLE BsdfSample sample(Vec2 u, float lobe) const {
    return weigh(*this, lobe < glossy_probability_
                            ? glossy_.pick(view_, u, glossy_probability_)
                            : BsdfSample::towards(sample_cosine_hemisphere(u)));
  }

  LAMBENT_PORTABLE SpecularLobes specular() const { return {glossy_.mirrored(view_)}; }
  LAMBENT_PORTABLE float wide_share() const { return glossy_.wide_share(); }

 private:
  Vec3 view_;
  GlossyLobe<IsotropicMicrofacets> glossy_;
  CompensationLobe multiple_{};
  float glossy_probability_ = 1;
};

struct Conductor {
  Textured<float> roughness;
  bool multiple_scattering = true;

  template <Features F>
  LAMBENT_PORTABLE ConductorBsdf at(const ShadingContext<F>& context) const {
    return {{&context.tables, context.read(roughness)},
            context.view,
            context.color,
            multiple_scattering};
  }
};

}  // namespace lambent::kernel
