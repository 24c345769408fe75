#pragma once

#include "lambent/kernel/media/medium_stack.hpp"
#include "lambent/kernel/sampling/sampler.hpp"
#include "lambent/kernel/shapes/ray.hpp"

namespace lambent::kernel {

struct ShadowRay {
  Ray ray;
  Rgb radiance;     ///< What it adds if it gets through.
  float end_slack;  ///< See `RayQuery`.

  /// In multiples of its direction.
  LAMBENT_PORTABLE float length() const { return end_slack < infinity ? 1 : infinity; }

  /// What lies before this distance is surely in front of its target.
  LAMBENT_PORTABLE float clear_until() const { return std::abs(1 - end_slack); }

  /// Keeps its end, and begins at `origin`, which is about `distance` along it.
  LAMBENT_PORTABLE void start_again(float distance, Vec3 origin) {
    if (end_slack < infinity) {
      ray.direction = ray.at(1) - origin;
      end_slack = min(end_slack / max(1 - distance, 1e-6f), 0.5f);
    }
    ray.origin = origin;
  }
};

/// Where a camera or bounce ray has ended.
template <Features F>
struct Arrival {
  Hit hit;
  /// That of the hit's `Contact`. It is 0 if the face is alone, and then the rest is not set.
  float clearance;
  MediumStack<F> beyond;  ///< For a ray that goes through the face.
  FaceKey covering_face;  ///< The hit's, if more faces of the contact lie behind it.
  bool goes_on;           ///< None of the contact's faces is there for this ray after all.

  LAMBENT_PORTABLE bool is_contact() const { return clearance > 0; }
  LAMBENT_PORTABLE bool passes_by() const { return is_contact() && goes_on; }
  LAMBENT_PORTABLE FaceKey face_over_others() const { return is_contact() ? covering_face : 0; }
};

/// Roulette should spare a guided path for the light that it is likely to find, and not for its
/// weight alone (Vorba and Křivánek 2016, "Adjoint-Driven Russian Roulette and Splitting").
struct Outlook {
  float first_brightness;  ///< At the path's first matte surface, which stands for its pixel.
  float promise;           ///< What the throughput has been multiplied by for that.
};

/// One sample between two rays. It is plain data, and each device decides where it lives.
///
/// A path has up to two rays waiting: a shadow ray, which goes first, and the ray that continues
/// it.
template <Features F>
struct PlainPath {
  Ray ray;
  union {
    ShadowRay shadow;
    Arrival<F> arrival;  ///< Of `ray`, from when it is traced until it is shaded.
  };
  Rgb radiance;
  /// What roulette goes by. Times `radiance_scale` it is the true one: that has the squeeze of
  /// refraction, which comes back on leaving, and undoes what guiding has made of the outlook.
  Rgb throughput;
  [[no_unique_address]] OnlyWith<F, feature::solids, float> radiance_scale;
  float pdf;  ///< Of `ray`'s direction; infinite if no shadow ray could have found it.
  /// How far `ray` has come straight through panes and fog since its direction was sampled.
  [[no_unique_address]] OnlyWith<F, feature::passable, float> straight_distance;
  [[no_unique_address]] OnlyWith<F, feature::solids, MediumStack<F>> media;
  [[no_unique_address]] OnlyWith<F, feature::guiding, Outlook> outlook;
  [[no_unique_address]] OnlyWith<F, feature::motion, float> time;  ///< Within the shutter.
  SampleId sample;
  uint16_t depth;  ///< Scattering events so far.
  uint16_t rays;   ///< Random choices depend on it, so the order of traversal must not sway it.
  FaceKey shadow_target;
  /// If there is one, `ray` has passed it, and starts in front of its contact to meet the rest.
  [[no_unique_address]] OnlyWith<F, feature::passable, FaceKey> passed_face;
  /// Of the guiding field, where `ray`'s direction was sampled.
  [[no_unique_address]] OnlyWith<F, feature::guiding, uint16_t> cell;
  bool has_escaped;  ///< Its last ray has gone to the environment.
  bool has_shadow_ray;
  bool continues;
  bool is_line_of_sight : 1;  ///< It has only been mirrored or transmitted so far.
  bool is_cut_away : 1;       ///< Its camera ray looked through a wall, with the cutaway setting.
  bool has_camera_hit : 1;    ///< As in SampleResult.
  bool still_culls : 1;       ///< With that setting, its camera ray has passed nothing but panes.

  LAMBENT_PORTABLE bool is_shadow_ray_next() const {
    return has(F, feature::any_light) && has_shadow_ray;
  }
  /// Whether `ray` passes through the back of single-sided faces.
  LAMBENT_PORTABLE bool culls() const {
    return depth == 0 || (has(F, feature::cutaway) && still_culls);
  }
  /// A hash of its pixel, its sample and its present ray.
  LAMBENT_PORTABLE uint32_t ray_key() const { return hash(hash(~sample.key, sample.index), rays); }
  LAMBENT_PORTABLE bool has_ray() const { return continues || is_shadow_ray_next(); }
  LAMBENT_PORTABLE const Ray& next_ray() const { return is_shadow_ray_next() ? shadow.ray : ray; }
  LAMBENT_PORTABLE RayQuery next_query() const {
    const RayKind kind = culls() ? RayKind::camera : RayKind::bounce;
    RayQuery query = is_shadow_ray_next()
                         ? RayQuery{RayKind::shadow, shadow.end_slack, shadow_target}
                         : RayQuery{kind};
    query.cutaway = has(F, feature::cutaway) && is_cut_away;
    return query;
  }
};

/// With what only `feature::volumes` needs.
template <Features F>
struct VolumePath : PlainPath<F> {
  MediumStack<F> shadow_media;
  float wavelength;  ///< Zero until the path meets dispersion.
};

template <Features F>
using Path = std::conditional_t<has(F, feature::volumes), VolumePath<F>, PlainPath<F>>;

}  // namespace lambent::kernel
