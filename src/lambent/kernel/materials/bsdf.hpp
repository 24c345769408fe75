// The interface that every BSDF follows.
//
// A material is a plain struct whose `at(context)` gives a BSDF for one point and one viewer. The
// BSDF works in the shading frame, with +z on the viewer's side, and has:
//   BsdfValue eval(Vec3 light)             for a direction towards the light
//   BsdfSample sample(Vec2 u, float lobe)
// One that is made of lobes splits `sample` in two, so that it can be a lobe of another:
//   BsdfSample pick(Vec2 u, float lobe)    only a direction, unless it is perfectly specular
// One that can be a smooth, thin pane has this too, for shadow rays:
//   Rgb straight_through()                 the mean weight of the samples that go on undeflected
// One that can be perfectly smooth has this, so that caustics can be followed through it:
//   SpecularLobes specular()
// One that reflects widely has this, so that paths can be guided from it:
//   float wide_share()                     how much of it does, from 0 to 1
// BSDFs leave out the 1 / eta^2 by which refraction scales radiance: the integrator applies it.
#pragma once

#include "lambent/kernel/materials/albedo_tables.hpp"
#include "lambent/kernel/materials/texture.hpp"
#include "lambent/kernel/sampling/frame.hpp"

namespace lambent::kernel {

/// A BSDF's value and pdf for one direction, without perfectly specular (delta) lobes.
struct BsdfValue {
  Rgb value{};  ///< Includes the cosine.
  float pdf = 0;

  LAMBENT_PORTABLE void add(const BsdfValue& lobe, float weight, float probability) {
    value += lobe.value * weight;
    pdf += lobe.pdf * probability;
  }
};

struct BsdfSample {
  Vec3 direction{};  ///< Transmitted if z is negative.
  Rgb weight{};      ///< Value over pdf; black if the path ends.
  float pdf = 0;     ///< Infinite if the lobe is perfectly specular.

  /// A sampled direction whose weight and pdf are still to be computed by `weighed`.
  static LAMBENT_PORTABLE BsdfSample towards(Vec3 direction) { return {direction, {}, 1}; }
  LAMBENT_PORTABLE bool has_weight() const { return pdf == 0 || pdf == infinity; }
  /// Completes the sample, given the value and pdf of all lobes together in its direction.
  LAMBENT_PORTABLE BsdfSample with_weight(const BsdfValue& lobes) const {
    if (!(lobes.pdf > 0)) return {};
    return {direction, lobes.value / lobes.pdf, lobes.pdf};
  }

  /// For a pane, whether this is the light that `straight_through` gives.
  LAMBENT_PORTABLE bool goes_straight() const { return pdf == infinity && direction.z < 0; }
};

/// The shares of the light that is mirrored about +z, and that is transmitted with no spread.
struct SpecularLobes {
  Rgb reflected{};
  Rgb transmitted{};
  Vec3 refraction{};  ///< The direction of the latter.

  LAMBENT_PORTABLE SpecularLobes scaled(float weight) const {
    return {reflected * weight, transmitted * weight, refraction};
  }
};

/// Completes the result of a BSDF's `pick`, unless it is specular or invalid.
template <class Bsdf>
LAMBENT_PORTABLE BsdfSample weigh(const Bsdf& bsdf, const BsdfSample& pick) {
  return pick.has_weight() ? pick : pick.with_weight(bsdf.eval(pick.direction));
}

template <Features F>
struct ShadingContext {
  TextureReader<F> read;
  const AlbedoTables& tables;
  Vec3 view;  ///< Towards where the path came from.
  Rgb color;
  /// For a solid, the index of refraction beyond the surface over that on the viewer's side.
  float relative_ior;
  /// The tangent, bitangent and normal before any normal map, in the shading frame.
  Frame tangents{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
};

}  // namespace lambent::kernel
