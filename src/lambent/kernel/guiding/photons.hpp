// Photons: paths from the lights, which the guiding field is trained on. They find in no time the
// light that paths from the camera seldom do, and they serve every view. None of them reaches a
// picture, so they may be approximate: they ignore fog, and BSDFs are not made adjoint.
#pragma once

#include "lambent/kernel/integrator/integrator.hpp"
#include "lambent/kernel/integrator/single_ray.hpp"

namespace lambent::kernel {

/// A photon's arrival at a surface that is not a mirror or glass.
///
/// A score is what a path from the camera would gain there by taking the photon's way backwards:
/// the light, over the pdf of finding it with the field as it is so far. Flux times score is the
/// photon's part of the second moment of that path's estimate, which guiding is to make small.
struct Deposit {
  uint32_t photon;
  uint32_t number;  ///< Among that photon's.
  Vec3 position;
  Vec3 normal;  ///< On the photon's side.
  Vec3 towards_light;
  uint32_t cell = 0;
  float flux = 0;
  float bounce_weight = 1;  ///< The share of the light that MIS leaves to a bounce.
  float bounce_score = 0;   ///< For a bounce with a pdf of 1 / pi.
  /// If it comes straight from a light, that one's group, and the score of a shadow ray that is
  /// sure to pick the group.
  uint32_t group = no_index;
  float group_score = 0;
};

template <RandomStreams Streams>
class PhotonTracer {
 public:
  LAMBENT_PORTABLE explicit PhotonTracer(const Job<Streams>& job) : job_(job), integrator_(job) {}

  /// Traces every `stride`th photon from `first` to before `end`, and calls `take` with each
  /// deposit. With one loop for all, a GPU's lanes do not wait for the longest path.
  template <class Take>
  LAMBENT_PORTABLE void trace(uint32_t first, uint32_t end, uint32_t stride,
                              const Take& take) const {
    Photon photon{};
    uint32_t index = first;
    LAMBENT_KEEP_LOOP
    while (index < end) {
      if (!photon.path.continues) emit(photon, index);
      advance(photon, take);
      if (!photon.path.continues) index += stride;
    }
  }

 private:
  static constexpr Features surfaces = any_surface;
  static constexpr Features lighting = (feature::all & ~feature::view_lighting) | feature::guiding;
  static constexpr uint32_t key = 0x70686f74;

  struct Photon {
    Path<surfaces> path;
    uint32_t group;
    uint32_t light;  ///< Among the local or the distant lights.
    Vec2 on_light;
    Rgb radiance;  ///< Of the environment.
    /// Until it is first scattered, this is per unit of the light's radiance, or intensity.
    float flux;
    float score;  ///< Of the way from its last vertex to the light.
    uint32_t deposits;
    bool is_direct;
  };

  /// A photon's light, as a shadow ray from its first hit would see it.
  struct Source {
    float radiance, flux;
    float pdf_in_group;
    bool is_delta;
  };

  LAMBENT_PORTABLE void emit(Photon& photon, uint32_t index) const {
    const Lights& lights = job_.lights;
    const SampleId id{0, index, key};
    const Draw where = job_.sampler.draw(id, draw_for::camera);
    const Draw whither = job_.sampler.draw(id, draw_for::light(0));
    const auto [kind, rest] = lights.photon_sources.sample(where.extra());
    photon.flux = 1 / lights.photon_sources.probability(kind);
    photon.on_light = where.point();
    photon.is_direct = true;
    photon.deposits = 0;
    Ray ray;
    if (PhotonSource{kind} == PhotonSource::environment) {
      photon.group = light_group::environment;
      const LightSample sky = lights.environment.sample(where.point());
      photon.radiance = sky.radiance;
      photon.flux /= sky.pdf;
      ray = come_from_afar(photon, -sky.direction, whither);
    } else if (PhotonSource{kind} == PhotonSource::distant) {
      photon.group = light_group::distant;
      photon.light = lights.pick_distant(rest * lights.distant_probability());
      const LightSample sun = lights.distant_lights[photon.light].sample(where.point());
      photon.flux *= lights.distant_probability() / sun.pdf;
      ray = come_from_afar(photon, -sun.direction, whither);
    } else {
      photon.light = sample_alias(lights.by_power, where.words[2], rest);
      photon.group = lights.group_of(photon.light);
      photon.flux /= lights.chance_by_power<lighting>(photon.light);
      ray = photon.light < lights.area_lights.size ? leave_area(photon, whither)
                                                   : leave_point(photon, whither);
    }
    integrator_.start(photon.path, id, ray);
    photon.path.depth = 1;  // It is no camera ray.
  }

  /// It goes through the disc of one of the targets: half of the time one of the first two.
  LAMBENT_PORTABLE Ray come_from_afar(Photon& photon, Vec3 direction, const Draw& draw) const {
    const ConstSpan<Ball> targets = job_.lights.photon_targets;
    const auto share_of = [&](uint32_t i) {
      return targets.size == 2 ? 0.5f : i < 2 ? 0.25f : 0.5f / static_cast<float>(targets.size - 2);
    };
    uint32_t aimed = 0;
    for (float u = draw.choice(); aimed + 1 < targets.size && u >= share_of(aimed); ++aimed) {
      u -= share_of(aimed);
    }
    const Vec2 disc = sample_disk(draw.point()) * (0.999f * targets[aimed].radius);
    const Vec3 point =
        targets[aimed].centre + Frame::around(direction).to_world({disc.x, disc.y, 0});
    float pdf = 0;
    LAMBENT_KEEP_LOOP
    for (uint32_t i = 0; i < targets.size; ++i) {
      if (i == aimed || targets[i].meets_line(point, direction)) {
        pdf += share_of(i) / (pi * square(targets[i].radius));
      }
    }
    photon.flux /= pdf;
    const Ball& all = targets[0];
    return {point - direction * (dot(point - all.centre, direction) + all.radius), direction};
  }

  LAMBENT_PORTABLE Ray leave_area(Photon& photon, const Draw& draw) const {
    const AreaLight& light = job_.lights.area_lights[photon.light];
    const bool is_round = light.kind == PrimitiveKind::sphere;
    const LightPoint point = is_round ? light.sphere.sample(light.sphere.centre, photon.on_light)
                                      : light.triangle.sample({}, photon.on_light);
    const bool has_two_sides =
        !is_round && !light.is_twin && job_.appearance.materials[light.material].double_sided;
    const Vec3 normal = has_two_sides && draw.choice() < 0.5f ? -point.normal : point.normal;
    photon.flux *= (has_two_sides ? 2 * pi : pi) *
                   (is_round ? 4 * pi * square(light.sphere.radius) : light.triangle.area);
    return {point.position + normal * (2 * light.margin),
            Frame::around(normal).to_world(sample_cosine_hemisphere(draw.point()))};
  }

  LAMBENT_PORTABLE Ray leave_point(Photon& photon, const Draw& draw) const {
    const PointLight& light = job_.lights.point_lights[photon.light - job_.lights.area_lights.size];
    const float height =
        light.falloff_scale > 0 ? 1 + light.falloff_offset / light.falloff_scale : 2;
    photon.flux /= cap_pdf(height);
    const Vec3 direction = Frame::around(light.axis).to_world(sample_cap(draw.point(), height));
    return {light.position + direction * (64 * unit_roundoff * max_component(abs(light.position))),
            direction};
  }

  LAMBENT_PORTABLE Source source_of(const Photon& photon, Vec3 from) const {
    const Lights& lights = job_.lights;
    if (photon.group == light_group::environment) {
      const float pdf = lights.environment.eval<lighting>(-photon.path.ray.direction).pdf;
      const float radiance = average(photon.radiance);
      return {radiance, radiance * photon.flux, pdf, false};
    }
    if (photon.group == light_group::distant) {
      const LightSample sun = lights.distant_lights[photon.light].sample(photon.on_light);
      const float radiance = average(sun.radiance);
      return {radiance, radiance * photon.flux, sun.pdf / lights.distant_probability(),
              sun.is_delta};
    }
    const LightSample lamp = lights.sample_local<lighting>(job_.geometry, job_.appearance,
                                                           photon.light, from, photon.on_light);
    const float radiance = lamp.pdf > 0 ? average(lamp.radiance) : 0;
    return {radiance, radiance * photon.flux * (lamp.is_delta ? square(lamp.distance) : 1),
            lamp.pdf * lights.chance_in_group<lighting>(photon.light, from), lamp.is_delta};
  }

  /// The pdf of a guided bounce, given that of the BSDF.
  LAMBENT_PORTABLE float guided_pdf(const Deposit& at, float pdf) const {
    const float share = job_.guiding.cells[at.cell].share * min(1 / pdf, 1.0f);
    return share > 0 ? mix(pdf, job_.guiding.pdf(at.cell, at.towards_light), share) : pdf;
  }

  /// The density with which a shadow ray from there finds a photon's source.
  LAMBENT_PORTABLE float shadow_ray_pdf(const Photon& photon, const Source& source,
                                        const Deposit& at) const {
    return source.pdf_in_group * job_.guiding.lights[at.cell].probability(photon.group);
  }

  /// The score at a point whose BSDF has that pdf towards the photon's last. Bounces and shadow
  /// rays are taken to share the light by the balance heuristic.
  LAMBENT_PORTABLE float score_at(const Photon& photon, const Source& source, const Deposit& at,
                                  float pdf) const {
    const float guided = guided_pdf(at, pdf);
    if (!photon.is_direct) return photon.score * (pdf / guided);
    return source.radiance * pdf /
           (shadow_ray_pdf(photon, source, at) + (source.is_delta ? 0 : guided));
  }

  template <class Take>
  LAMBENT_PORTABLE void advance(Photon& photon, const Take& take) const {
    Path<surfaces>& path = photon.path;
    if (!integrator_.trace(path)) return;
    const SurfacePoint point =
        surface_point_at<surfaces>(job_.geometry, path.ray, path.arrival.hit);
    if (path.arrival.passes_by() || job_.appearance.materials[point.material].bounds_volume) {
      return integrator_.pass_by(path);
    }
    Deposit at{path.sample.index, photon.deposits, point.position, point.normal,
               -path.ray.direction};
    if (dot(at.normal, at.towards_light) < 0) at.normal = -at.normal;
    const Source source = photon.is_direct ? source_of(photon, at.position) : Source{};
    const float carried = average(path.throughput);
    path.pdf = 0;  // A pane leaves it so.
    integrator_.shade(path, [](const CameraHit&) { return false; });
    if (path.continues && path.pdf == 0) return;

    if (path.continues && path.pdf == infinity) {
      // No bounce finds a delta light by way of a mirror, so there is nothing to guide it to.
      if (photon.is_direct && source.is_delta) path.continues = false;
      if (photon.is_direct) photon.score = source.radiance;
    } else {
      at.cell = job_.guiding.cell_at(at.position, at.normal);
      const float cosine = dot(at.normal, at.towards_light);
      take(completed(at, photon, source, carried, cosine));
      ++photon.deposits;
      // BSDFs sample in proportion to the cosine, so this is about the pdf of the way back.
      const float leaving = max(std::abs(dot(at.normal, path.ray.direction)), 0.01f);
      if (path.continues) photon.score = score_at(photon, source, at, path.pdf * cosine / leaving);
    }
    if (photon.is_direct) photon.flux = source.flux;
    photon.is_direct = false;
    path.continues &= photon.flux > 0;
  }

  /// As if the surface were matte.
  LAMBENT_PORTABLE Deposit completed(Deposit at, const Photon& photon, const Source& source,
                                     float carried, float cosine) const {
    at.flux = (photon.is_direct ? source.flux : photon.flux) * carried;
    at.bounce_score = (photon.is_direct ? source.radiance : photon.score) * carried * cosine;
    if (!photon.is_direct) return at;
    const float pdf = cosine / pi;
    at.group = photon.group;
    at.group_score = at.bounce_score / pi / (source.pdf_in_group + (source.is_delta ? 0 : pdf));
    at.bounce_weight =
        source.is_delta ? 0 : mis_weight(guided_pdf(at, pdf), shadow_ray_pdf(photon, source, at));
    at.bounce_score *= at.bounce_weight;
    return at;
  }

  const Job<Streams>& job_;
  Integrator<surfaces, Streams> integrator_;
};

}  // namespace lambent::kernel
