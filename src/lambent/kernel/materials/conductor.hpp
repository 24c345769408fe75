#pragma once

#include "lambent/kernel/materials/reflection.hpp"

namespace lambent::kernel {

class ConductorBsdf {
 public:
  LAMBENT_PORTABLE ConductorBsdf(const AlbedoTables& tables, Vec3 view, Rgb f0, float roughness)
      : tables_(tables),
        view_(view),
        roughness_(roughness),
        glossy_{Ggx::from_roughness(roughness), f0, 1} {
    if (is_specular()) return;
    const SplitAlbedo single = tables.reflection(roughness, view.z);
    multiple_ = multiple_scattering(f0, single, tables.mean_reflection(roughness));
    const float glossy_albedo = single.with(average(f0), 1.0f);
    glossy_probability_ = glossy_albedo / (glossy_albedo + average(multiple_.albedo));
  }

  LAMBENT_PORTABLE bool is_specular() const { return glossy_.ggx.is_smooth(); }

  LAMBENT_PORTABLE BsdfValue eval(Vec3 light) const {
    if (is_specular() || light.z <= 0) return {};
    const float left = 1 - tables_.reflection(roughness_, light.z).white();
    BsdfValue sum{multiple_.eval(light, left),
                  cosine_hemisphere_pdf(light) * (1 - glossy_probability_)};
    sum.add(glossy_.eval(view_, light), 1, glossy_probability_);
    return sum;
  }

  LAMBENT_PORTABLE BsdfSample sample(Vec2 u, float lobe) const {
    if (is_specular()) return glossy_.mirror(view_, 1);
    const Vec3 light = lobe < glossy_probability_ ? glossy_.sample_direction(view_, u)
                                                  : sample_cosine_hemisphere(u);
    return BsdfSample::from(light, eval(light));
  }

 private:
  const AlbedoTables& tables_;
  Vec3 view_;
  float roughness_;
  GlossyLobe glossy_;
  RemainderLobe multiple_{};
  float glossy_probability_ = 1;
};

struct Conductor {
  Textured<float> roughness;

  template <Features F>
  LAMBENT_PORTABLE ConductorBsdf at(const ShadingContext<F>& context) const {
    return {context.tables, context.view, context.color, context.read(roughness)};
  }
};

}  // namespace lambent::kernel
