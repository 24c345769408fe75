// Lambertian reflection.
#pragma once

#include "lambent/kernel/materials/bsdf.hpp"
#include "lambent/kernel/sampling/mappings.hpp"

namespace lambent::kernel {

struct DiffuseBsdf {
  Rgb albedo;

  LAMBENT_PORTABLE BsdfValue eval(Vec3 light) const {
    const float pdf = cosine_hemisphere_pdf(light);
    return {albedo * pdf, pdf};
  }

  LAMBENT_PORTABLE BsdfSample sample(Vec2 u, float /*lobe*/) const {
    const Vec3 light = sample_cosine_hemisphere(u);
    return {light, albedo, cosine_hemisphere_pdf(light)};
  }

  static LAMBENT_PORTABLE float wide_share() { return 1; }
};

struct Diffuse {
  template <Features F>
  LAMBENT_PORTABLE DiffuseBsdf at(const ShadingContext<F>& context) const {
    return {context.color};
  }
};

}  // namespace lambent::kernel
