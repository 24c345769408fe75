#pragma once

#include "lambent/kernel/film.hpp"
#include "lambent/kernel/geometry/ray.hpp"
#include "lambent/kernel/materials/medium_stack.hpp"
#include "lambent/kernel/sampling/sampler.hpp"

namespace lambent::kernel {

/// One sample between two rays. It is plain data, and each device decides where it lives.
///
/// A path has up to two rays waiting: a shadow ray, which goes first, and the ray that continues
/// it.
struct PlainPath {
  Ray ray;
  union {
    Ray shadow_ray;
    Hit hit;  ///< Of `ray`, from when it is traced until it is shaded.
  };
  Rgb shadow_radiance;  ///< What the shadow ray adds if it gets through.
  Rgb radiance;
  /// Without the squeeze of refraction, which comes back on leaving and must not sway roulette.
  Rgb throughput;
  float radiance_scale;  ///< That squeeze.
  float pdf;             ///< Of `ray`'s direction; infinite if no shadow ray could have found it.
  MediumStack media;
  SampleId sample;
  uint16_t depth;  ///< Scattering events so far.
  uint16_t rays;   ///< Random choices depend on it, so the order of traversal must not sway it.
  uint16_t shadow_crossings;  ///< Of the bounds of volumes.
  bool continues;
  bool is_line_of_sight;  ///< It has only been mirrored or transmitted so far.
  bool has_hit;           ///< Even if what the ray found is the environment.
  bool has_shadow_ray;
  bool shadow_ray_is_endless;  ///< Otherwise it ends at distance 1.

  LAMBENT_PORTABLE bool has_ray() const { return continues || has_shadow_ray; }
  LAMBENT_PORTABLE const Ray& next_ray() const { return has_shadow_ray ? shadow_ray : ray; }
  LAMBENT_PORTABLE RayKind next_kind() const {
    return has_shadow_ray ? RayKind::shadow : (depth == 0 ? RayKind::camera : RayKind::bounce);
  }
  LAMBENT_PORTABLE SampleResult result() const {
    return {radiance, rays, depth > 0 || hit.found() ? 1U : 0U};
  }
};

/// With what only `feature::volumes` needs. Rays go on from the bounds of a volume that they cross.
struct VolumePath : PlainPath {
  Vec3 last_vertex;  ///< Where `ray` first set out.
  MediumStack shadow_media;
  float wavelength;  ///< Zero until the path meets dispersion.
};

template <Features F>
using Path = std::conditional_t<has(F, feature::volumes), VolumePath, PlainPath>;

}  // namespace lambent::kernel
