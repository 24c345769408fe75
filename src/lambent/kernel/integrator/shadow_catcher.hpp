// An endless level ground that shows nothing but the shadows on it.
#pragma once

#include "lambent/kernel/integrator/presence.hpp"
#include "lambent/kernel/integrator/single_ray.hpp"
#include "lambent/kernel/integrator/transmittance.hpp"

namespace lambent::kernel {

/// A sample that saw only the background turns black and opaque with a probability that is the
/// share of the ground's light that shapes take away. So it aims one shadow ray in proportion to
/// that light, by resampling (Talbot, Cline and Egbert 2005).
///
/// It works on finished samples, and so costs the megakernel nothing.
template <RandomStreams Streams>
class ShadowCatcher {
 public:
  LAMBENT_PORTABLE explicit ShadowCatcher(const Job<Streams>& job) : job_(job) {}

  LAMBENT_PORTABLE SampleResult apply(SampleResult result, uint32_t pixel, uint32_t sample) const {
    if (result.covered != 0) return result;
    set_current_sample({pixel, sample});
    Path<features> path{};
    path.sample = job_.sampler.identify(pixel, sample);
    path.time = job_.time_of(path.sample);
    const Ray view = job_.camera_ray(path.sample, path.time);
    const float distance = (job_.frame.ground_height - view.origin.y) / view.direction.y;
    if (!(view.direction.y < 0 && distance > 0)) return result;

    Vec3 point = view.at(distance);
    // Just below, so that a face which rests on the ground is in the way.
    point.y = job_.frame.ground_height - 8 * unit_roundoff * max_component(abs(point));
    const LightSample light = pick_light(path.sample, point, path.time);
    if (!(light.pdf > 0)) return result;

    const RayQuery query = light.shadow_query();
    path.shadow = {light.shadow_ray(point), light.radiance / luminance(light.radiance),
                   query.end_slack};
    path.shadow_target = query.target;
    path.has_shadow_ray = true;
    result.rays = result.rays + 1;
    const float u = job_.sampler.draw(path.sample, draw_for::ground_light).choice();
    const Rgb through_grids = grid_transmittance(job_.grids, {point, light.direction},
                                                 light.distance, RandomSequence(path.ray_key()));
    return u < luminance(trace(path) * through_grids) ? result : SampleResult{{}, result.rays, 1};
  }

 private:
  static constexpr Features features = any_surface | feature::area_lights;
  static constexpr uint32_t candidates = 16;
  /// Of a shadow ray that has more faces in its way than one traversal collects.
  static constexpr uint32_t most_legs = 1 << 10;

  /// The light that the path's shadow ray brings. Homogeneous fog takes none of it.
  LAMBENT_PORTABLE Rgb trace(Path<features>& path) const {
    const auto filter = [&](const Hit& hit, PrimitiveTag tag, Traits traits) {
      if (traits.is_fog()) return Presence{Role::ignored};
      return presence_for<features>(job_, job_.camera_of(path.sample.pixel), path, hit, tag,
                                    traits);
    };
    CandidateStorage found;
    for (uint32_t leg = 0; leg < most_legs; ++leg) {
      const auto nearest = traverse<features>(job_.geometry, path.shadow.ray, path.next_query(),
                                              found, filter, path.time);
      if (nearest.is_blocked()) return {};
      if (attenuate_shadow_ray<features>(job_, path, nearest, found)) break;
    }
    return path.shadow.radiance;
  }

  // Candidates come from the lights and from the sky by the cosine, under the balance heuristic.
  // They lie on a lattice, in the order of its first dimension, so that what is kept is nearly as
  // well stratified over a pixel's samples as the numbers that choose it.
  LAMBENT_PORTABLE LightSample pick_light(SampleId id, Vec3 point, float time) const {
    constexpr Features all = feature::all | feature::motion;
    constexpr uint32_t stratum = UINT32_MAX / candidates + 1;
    const Draw place = job_.sampler.draw(id, draw_for::ground);
    const Draw choice = job_.sampler.draw(id, draw_for::ground_light);
    const ViewLighting& view = job_.lighting_of(id.pixel);
    Reservoir reservoir(place.point().x);
    LightSample kept{};
    const auto offer = [&](const LightSample& light, float other_pdf) {
      if (!(light.pdf > 0 && light.direction.y > 0)) return;
      const float weight = luminance(light.radiance) * light.direction.y / (light.pdf + other_pdf);
      if (weight > 0 && reservoir.offer(weight)) kept = light;
    };
    for (uint32_t i = 0; i < candidates; ++i) {
      const Draw draw{{place.words[2] / candidates + i * stratum, place.words[1] + 7 * i * stratum,
                       choice.words[0] + 3 * i * stratum, choice.words[1] + 11 * i * stratum}};
      const LightSample light = job_.lights.template sample<all>(job_.geometry, job_.appearance,
                                                                 view, point, draw, nullptr, time);
      const bool is_sky = job_.lights.picks_environment(view, draw);
      offer(light, is_sky ? light.direction.y / pi : 0);

      const Vec3 local = sample_cosine_hemisphere(draw.point());
      const Vec3 upwards{local.x, local.z, local.y};
      const EnvironmentValue sky = job_.lights.template background<all>(view, upwards);
      offer({upwards, sky.radiance, upwards.y / pi}, sky.pdf);
    }
    return kept;
  }

  const Job<Streams>& job_;
};

}  // namespace lambent::kernel
