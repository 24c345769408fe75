// The lobes that the conductor and metallic-roughness BSDFs share.
#pragma once

#include "lambent/kernel/materials/bsdf.hpp"
#include "lambent/kernel/materials/dielectric.hpp"
#include "lambent/kernel/materials/ggx.hpp"
#include "lambent/kernel/materials/optics.hpp"

namespace lambent::kernel {

/// Isotropic GGX facets with Schlick's Fresnel term.
struct IsotropicMicrofacets {
  const AlbedoTables* tables;
  float roughness;

  LAMBENT_PORTABLE Ggx ggx() const { return Ggx::from_roughness(roughness); }
  LAMBENT_PORTABLE SplitAlbedo albedo(Vec3 view) const {
    return tables->reflection(roughness, view.z);
  }
  LAMBENT_PORTABLE SplitAlbedo mean_albedo() const { return tables->mean_reflection(roughness); }

  static LAMBENT_PORTABLE Rgb fresnel(Rgb f0, float f90, float cosine) {
    return mix(f0, Rgb::all(f90), schlick_weight(cosine));
  }
  /// The albedo of a dielectric's specular reflection. As in glTF, the base is dimmed by the
  /// largest channel alone, so only that one is computed.
  static LAMBENT_PORTABLE Rgb dielectric_albedo(Rgb f0, float f90, Vec3 /*view*/,
                                                SplitAlbedo single) {
    return Rgb::all(single.with(max_component(f0), f90));
  }
  /// An estimate of a metal's albedo, used only to choose a lobe.
  static LAMBENT_PORTABLE float metal_albedo(Rgb f0, SplitAlbedo single) {
    return single.with(average(f0), 1.0f);
  }

  /// The dielectric boundary that goes with these microfacets.
  using Boundary = Glass;
  static LAMBENT_PORTABLE Boundary boundary(const Glass& glass) { return glass; }
};

/// Single-scattering microfacet reflection.
template <class Microfacets>
struct GlossyLobe {
  Microfacets microfacets;
  Rgb f0;
  float f90;

  LAMBENT_PORTABLE bool is_smooth() const { return microfacets.ggx().is_smooth(); }

  LAMBENT_PORTABLE Rgb mirrored(Vec3 view) const {
    return is_smooth() ? microfacets.fresnel(f0, f90, view.z) : Rgb{};
  }

  LAMBENT_PORTABLE float wide_share() const { return min(2 * microfacets.ggx().alpha_y, 1.0f); }

  LAMBENT_PORTABLE BsdfValue eval(Vec3 view, Vec3 light) const {
    if (is_smooth() || light.z <= 0) return {};
    const Ggx ggx = microfacets.ggx();
    const Vec3 normal = normalize(view + light);
    const float pdf = ggx.visible_density(view, normal) / 4;
    return {microfacets.fresnel(f0, f90, dot(view, normal)) * (pdf * ggx.g2_over_g1(view, light)),
            pdf};
  }

  /// Samples a direction. `probability` is the chance with which this lobe was chosen.
  LAMBENT_PORTABLE BsdfSample pick(Vec3 view, Vec2 u, float probability) const {
    if (is_smooth()) {
      return {
          {-view.x, -view.y, view.z}, microfacets.fresnel(f0, f90, view.z) / probability, infinity};
    }
    const Vec3 light = reflect(view, microfacets.ggx().sample_visible_normal(view, u));
    return light.z > 0 ? BsdfSample::towards(light) : BsdfSample{};
  }
};

/// Energy compensation after Kulla and Conty 2017, "Revisiting Physically Based Shading at
/// Imageworks". The energy that another lobe leaves over, 1 - E, returns in a wide lobe
/// proportional to (1 - E(view)) (1 - E(light)). It is reciprocal, and restores the albedo exactly.
struct CompensationLobe {
  Rgb albedo;       ///< This lobe's albedo for the view direction.
  float mean_left;  ///< The mean of 1 - E over the hemisphere.

  /// `left` is 1 - E(light).
  LAMBENT_PORTABLE Rgb eval(Vec3 light, float left) const {
    return albedo * (cosine_hemisphere_pdf(light) * max(left, 0.0f) / max(mean_left, 1e-6f));
  }
};

/// The light that bounces more than once among a metal's facets.
LAMBENT_PORTABLE CompensationLobe multiple_scattering(Rgb f0, SplitAlbedo single,
                                                      SplitAlbedo mean_single) {
  const Rgb white = Rgb::all(1);
  const Rgb fresnel = mix(f0, white, mean_schlick_weight);
  const float mean_left = 1 - mean_single.white();
  const Rgb tint = fresnel * fresnel * (1 - mean_left) / (white - fresnel * mean_left);
  return {tint * max(1 - single.white(), 0.0f), mean_left};
}

}  // namespace lambent::kernel
