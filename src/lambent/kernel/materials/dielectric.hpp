// Glass: smooth or GGX reflection and refraction, solid or thin-walled.
#pragma once

#include "lambent/kernel/materials/bsdf.hpp"
#include "lambent/kernel/materials/ggx.hpp"
#include "lambent/kernel/materials/optics.hpp"
#include "lambent/kernel/sampling/hash.hpp"

namespace lambent::kernel {

/// A boundary that reflects and transmits.
struct Glass {
  Rgb tint;
  float roughness;
  float relative_ior;
  /// A sheet spreads transmitted light as the mirror image of its reflection, as in glTF.
  bool thin_walled;
  /// KHR_materials_specular: a factor on all reflection, and a colour on that at normal incidence.
  float specular = 1;
  Rgb specular_color{1, 1, 1};
  bool multiple_scattering = true;

  static constexpr bool may_have_film = false;

  LAMBENT_PORTABLE Rgb reflectance(float cosine) const {
    const float exact = fresnel_dielectric(cosine, relative_ior);
    if (exact >= 1) return Rgb::all(1);
    const float f0 = normal_reflectance(relative_ior);
    const Rgb tinted = min(specular_color * f0, Rgb::all(1));
    return max(mix(tinted, Rgb::all(1), (exact - f0) / (1 - f0)), Rgb{}) * specular;
  }
  /// Over the hemisphere, weighted by the cosine.
  LAMBENT_PORTABLE float mean_reflectance() const {
    return mean_fresnel_dielectric(relative_ior) * specular;
  }
};

/// Light that hits a second microfacet leaves in a cosine lobe on either side. Sampling simulates
/// that process exactly, so clear glass has a weight of 1 however long a path stays inside.
/// `Boundary` is Glass or FilmedGlass.
template <class Boundary>
class DielectricBsdf {
 public:
  DielectricBsdf() = default;
  LAMBENT_PORTABLE DielectricBsdf(const AlbedoTables& tables, Vec3 view, const Boundary& glass)
      : glass_(glass), view_(view), ggx_(Ggx::from_roughness(glass.roughness)) {
    // Between nearly equal indices, even steep facets hardly bend light.
    if (!glass.thin_walled && std::abs(glass.relative_ior - 1) < 1e-3f) ggx_.alpha = 0;
    if (is_specular() || !glass.multiple_scattering) return;
    const float single = glass.thin_walled
                             ? tables.reflection(glass.roughness, view.z).white()
                             : tables.glass(glass.relative_ior, glass.roughness, view.z);
    multiple_ = max(1 - single, 1e-6f);
  }

  LAMBENT_PORTABLE bool is_specular() const { return ggx_.is_smooth(); }

  LAMBENT_PORTABLE BsdfValue eval(Vec3 light) const {
    if (is_specular() || light.z == 0) return {};
    BsdfValue sum = eval_single_scattering(light);
    const float wide = multiple_ * std::abs(light.z) * (1 / pi);
    sum.add(choose_side(Rgb::all(glass_.mean_reflectance()), light.z > 0), wide, wide);
    return sum;
  }

  LAMBENT_PORTABLE BsdfSample pick(Vec2 u, float lobe) const {
    const Vec3 normal = is_specular() ? Vec3{0, 0, 1} : ggx_.sample_visible_normal(view_, u);
    const Rgb reflectance = facet_reflectance(normal);
    const bool reflects = lobe < max_component(reflectance);
    Vec3 light = reflect(view_, normal);
    if (!reflects) {
      light = glass_.thin_walled ? Vec3{light.x, light.y, -light.z}
                                 : refract(view_, normal, glass_.relative_ior);
    }
    const BsdfValue taken = choose_side(reflectance, reflects);
    if (is_specular()) return {light, taken.value / taken.pdf, infinity};

    const bool points_away = reflects ? light.z > 0 : light.z < 0;
    const float u_escape = (reflects ? lobe : 1 - lobe) / taken.pdf;
    if (!points_away || u_escape >= escape_chance(normal, light)) {
      if (multiple_ == 0) return {};
      light = sample_multiple_scattering(u, lobe);
    }
    return BsdfSample::towards(light);
  }

  LAMBENT_PORTABLE BsdfSample sample(Vec2 u, float lobe) const {
    return weigh(*this, pick(u, lobe));
  }

  LAMBENT_PORTABLE Rgb straight_through() const {
    if (!is_specular() || !glass_.thin_walled) return {};
    return choose_side(glass_.reflectance(view_.z), false).value;
  }

  LAMBENT_PORTABLE SpecularLobes specular() const {
    if (!is_specular()) return {};
    const Rgb reflectance = glass_.reflectance(view_.z);
    return {reflectance, choose_side(reflectance, false).value,
            glass_.thin_walled ? -view_ : refract(view_, {0, 0, 1}, glass_.relative_ior)};
  }

 private:
  /// The fraction of light that is reflected or transmitted, and the probability of sampling that
  /// side.
  LAMBENT_PORTABLE BsdfValue choose_side(Rgb reflectance, bool reflects) const {
    const float reflected = max_component(reflectance);
    return reflects ? BsdfValue{reflectance, reflected}
                    : BsdfValue{glass_.tint * (1 - reflected), 1 - reflected};
  }

  /// The multiple-scattering table is for bare glass. To keep it valid for a rough solid under a
  /// thin film, each microfacet lets as much light escape as a bare one, and the film only changes
  /// how that divides between reflection and refraction.
  LAMBENT_PORTABLE bool escapes_as_if_bare() const {
    if constexpr (Boundary::may_have_film) {
      return glass_.film_weight > 0 && !glass_.thin_walled && !is_specular();
    }
    return false;
  }

  struct Escapes {
    float reflected, refracted;

    LAMBENT_PORTABLE float with(float reflectance) const {
      return mix(refracted, reflected, reflectance);
    }
  };

  /// The chances that reflected and refracted light leave a microfacet without hitting another.
  LAMBENT_PORTABLE Escapes escapes_from(Vec3 normal) const {
    const Vec3 reflected = reflect(view_, normal);
    const Vec3 refracted = refract(view_, normal, glass_.relative_ior);
    return {reflected.z > 0 ? ggx_.g2_over_g1(view_, reflected) : 0,
            refracted.z < 0 ? ggx_.g2_over_g1(view_, refracted) : 0};
  }

  LAMBENT_PORTABLE Rgb facet_reflectance(Vec3 normal) const {
    const Rgb reflectance = glass_.reflectance(dot(view_, normal));
    if (!escapes_as_if_bare()) return reflectance;
    const Escapes escapes = escapes_from(normal);
    const float escaping = max(escapes.with(max_component(reflectance)), 1e-20f);
    return min(reflectance * (escapes.reflected / escaping), Rgb::all(1));
  }

  /// The chance that light leaves the microfacet in this direction without hitting another.
  LAMBENT_PORTABLE float escape_chance(Vec3 normal, Vec3 light) const {
    if (!escapes_as_if_bare()) return ggx_.g2_over_g1(view_, light);
    return escapes_from(normal).with(fresnel_dielectric(dot(view_, normal), glass_.relative_ior));
  }

  LAMBENT_PORTABLE BsdfValue eval_single_scattering(Vec3 light) const {
    const bool refracts = light.z < 0 && !glass_.thin_walled;
    const float eta = glass_.relative_ior;
    const Vec3 half = view_ + (refracts ? light * eta : Vec3{light.x, light.y, std::abs(light.z)});
    const Vec3 normal = half * std::copysign(1 / length(half), half.z);
    const float cosine = dot(view_, normal);
    if (!(cosine > 0) || (refracts && dot(light, normal) >= 0)) return {};

    const float jacobian =
        refracts ? -cosine * dot(light, normal) * square(eta) / length_squared(half) : 0.25f;
    const float density =
        ggx_.visible_density(view_, normal) * jacobian * escape_chance(normal, light);
    const BsdfValue taken = choose_side(facet_reflectance(normal), light.z > 0);
    return {taken.value * density, taken.pdf * density};
  }

  // The numbers that led here are no longer uniform, so new ones are hashed from them.
  LAMBENT_PORTABLE Vec3 sample_multiple_scattering(Vec2 u, float lobe) const {
    const uint32_t key =
        hash(hash(hash(float_to_bits(u.x)), float_to_bits(u.y)), float_to_bits(lobe));
    const Vec3 up = sample_cosine_hemisphere({to_unit_float(key), to_unit_float(hash(key, 1))});
    return to_unit_float(hash(key, 2)) < glass_.mean_reflectance() ? up : -up;
  }

  Boundary glass_{};
  Vec3 view_{};
  Ggx ggx_{};
  float multiple_ = 0;  ///< The fraction of light that scatters more than once.
};

struct Dielectric {
  Textured<float> roughness;
  float ior;
  bool thin_walled;
  bool multiple_scattering = true;

  template <Features F>
  LAMBENT_PORTABLE DielectricBsdf<Glass> at(const ShadingContext<F>& context) const {
    return {context.tables, context.view,
            Glass{context.color,
                  context.read(roughness),
                  thin_walled ? ior : context.relative_ior,
                  thin_walled,
                  1,
                  {1, 1, 1},
                  multiple_scattering}};
  }
};

}  // namespace lambent::kernel
