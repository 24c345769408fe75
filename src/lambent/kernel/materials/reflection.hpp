// The parts that opaque glossy materials are made of.
#pragma once

#include "lambent/kernel/materials/bsdf.hpp"
#include "lambent/kernel/materials/ggx.hpp"
#include "lambent/kernel/materials/optics.hpp"

namespace lambent::kernel {

/// One bounce off GGX facets with Schlick's Fresnel term.
struct GlossyLobe {
  Ggx ggx;
  Rgb f0;
  float f90;

  LAMBENT_PORTABLE Rgb fresnel(float cosine) const {
    return mix(f0, Rgb::all(f90), schlick_weight(cosine));
  }

  LAMBENT_PORTABLE BsdfValue eval(Vec3 view, Vec3 light) const {
    if (ggx.is_smooth() || light.z <= 0) return {};
    const Vec3 normal = normalize(view + light);
    const float pdf = ggx.visible_density(view, normal) / 4;
    return {fresnel(dot(view, normal)) * (pdf * ggx.unshadowed(view, light)), pdf};
  }

  /// For a rough surface. The direction may be below the horizon.
  LAMBENT_PORTABLE Vec3 sample_direction(Vec3 view, Vec2 u) const {
    return reflect(view, ggx.sample_visible_normal(view, u));
  }

  /// For a smooth surface, where this lobe was picked with `probability`.
  LAMBENT_PORTABLE BsdfSample mirror(Vec3 view, float probability) const {
    return {{-view.x, -view.y, view.z}, fresnel(view.z) / probability, infinity};
  }
};

/// Kulla and Conty 2017, "Revisiting Physically Based Shading at Imageworks": light that one lobe
/// leaves over comes back in a wide one, shaped by what is left over towards each direction. That
/// is reciprocal, and makes up the albedo exactly.
struct RemainderLobe {
  Rgb albedo;       ///< Towards the viewer.
  float mean_left;  ///< What is left over, averaged over the hemisphere.

  /// `left` is what is left over towards the light.
  LAMBENT_PORTABLE Rgb eval(Vec3 light, float left) const {
    return albedo * (cosine_hemisphere_pdf(light) * max(left, 0.0f) / max(mean_left, 1e-6f));
  }
};

/// The light that bounces more than once among a metal's facets.
LAMBENT_PORTABLE RemainderLobe multiple_scattering(Rgb f0, SplitAlbedo single,
                                                   SplitAlbedo mean_single) {
  const Rgb white = Rgb::all(1);
  const Rgb fresnel = mix(f0, white, mean_schlick_weight);
  const float mean_left = 1 - mean_single.white();
  const Rgb tint = fresnel * fresnel * (1 - mean_left) / (white - fresnel * mean_left);
  return {tint * max(1 - single.white(), 0.0f), mean_left};
}

}  // namespace lambent::kernel
