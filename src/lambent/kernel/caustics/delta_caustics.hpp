// The light of point, spot and directional lights that comes through solid glass or off mirrors.
// No bounce can hit such a light, and no shadow ray can bend, so the megakernel finds none of it.
#pragma once

#include "lambent/kernel/caustics/connections.hpp"
#include "lambent/kernel/caustics/delta_lights.hpp"

namespace lambent::kernel {

/// Traces a sample's path again, and connects each of its vertices to one delta light. It works on
/// finished samples, and so costs the megakernel nothing.
template <RandomStreams Streams>
class DeltaCaustics {
 public:
  LAMBENT_PORTABLE explicit DeltaCaustics(const Job<Streams>& job) : job_(job) {}

  /// One of every `caustics_period` successive samples of a pixel stands for them all.
  LAMBENT_PORTABLE bool takes(uint32_t pixel, uint32_t sample) const {
    return (hash(job_.sampler.streams.key(pixel)) + sample) % job_.frame.caustics_period == 0;
  }

  /// For a sample that it takes.
  LAMBENT_PORTABLE SampleResult apply(SampleResult result, uint32_t pixel, uint32_t sample) const {
    if (result.covered == 0) return result;
    const Integrator<unlit_paths, Streams> integrator(job_);
    Path path{};
    float chance_to_go_on = 1;
    const auto keep_no_hit = [](const CameraHit&) { return false; };
    const auto gather = [&](const Vertex& vertex, const auto& bsdf) {
      const Sides sides{evaluate(bsdf, {0, 0, 1}).pdf > 0, evaluate(bsdf, {0, 0, -1}).pdf > 0};
      if (!sides.front && !sides.back) return;
      const Found found = connect(path, vertex, sides);
      chance_to_go_on = found.importance;
      for (const Connection& each : found.connections) {
        if (!each.brings_light()) continue;
        result.radiance += evaluate(bsdf, vertex.frame.to_local(each.direction)).value *
                           each.irradiance * path.throughput * path.radiance_scale;
      }
    };
    integrator.start(path, pixel, sample);
    path.radiance_scale *= job_.frame.caustics_period;
    LAMBENT_KEEP_LOOP
    while (path.continues && path.depth + 2U <= job_.frame.max_depth && integrator.trace(path)) {
      const bool was_in_sight = path.is_line_of_sight;
      integrator.shade(path, keep_no_hit, gather);
      if (was_in_sight == path.is_line_of_sight) continue;
      // Caustics that are out of sight matter only as much as they light the rest of the scene.
      if (job_.sampler.draw(path.sample, draw_for::caustics).choice() >= chance_to_go_on) break;
      path.radiance_scale /= chance_to_go_on;
    }
    return result;
  }

 private:
  using Chains = ChainTracer<Streams>;
  using Path = typename Chains::Path;
  using Vertex = typename Chains::Vertex;
  using Sides = typename Chains::Sides;

  /// What seems to matter little is still done this often.
  static constexpr float least_chance = 1.0f / 16;

  struct Found {
    /// Together, their irradiance estimates that of all connections to all delta lights.
    std::array<Connection, 2> connections{};
    float importance = 1;
  };

  /// From 0 to 1, by how much of the light that reaches the scene's detail meets a caster.
  LAMBENT_PORTABLE float importance_of(const ViewLight& light) const {
    const auto size_of = [&](const Ball& ball) {
      return light.kind == ViewLight::Kind::point ? ball.cap_height_from(light.point.position)
                                                  : square(ball.radius);
    };
    float sum = 0;
    LAMBENT_KEEP_LOOP
    for (uint32_t i = 0; i < job_.lights.casters.size; ++i) sum += size_of(job_.lights.casters[i]);
    return clamp(16 * sum / size_of(job_.lights.photon_targets[1]), +least_chance, 1.0f);
  }

  /// Casters that look large from a vertex in sight get a random chain every time.
  LAMBENT_PORTABLE float chance_of_random_chain(const Path& path, Vec3 position,
                                                float importance) const {
    if (!path.is_line_of_sight) return 0.25f;
    float seen = 0;
    LAMBENT_KEEP_LOOP
    for (uint32_t i = 0; i < job_.lights.casters.size; ++i) {
      seen += job_.lights.casters[i].cap_height_from(position);
    }
    return clamp(256 * seen, importance, 1.0f);
  }

  LAMBENT_APART Found connect(const Path& path, const Vertex& vertex, Sides sides) const {
    const Draw draw = job_.sampler.draw(path.sample, draw_for::light(path.depth));
    const DeltaLightPick pick(job_.lights, job_.lighting_of(path.sample.pixel), vertex.position,
                              draw.words[3]);
    if (pick.weight() == 0) return {};
    const Chains chains(job_, path, vertex, sides, pick.light());
    const ConnectionFinder<Streams> finder(chains, vertex.position, job_.lights.casters);
    Connection straight = finder.straight(pick.light().sample(vertex.position, {}).direction);

    const float importance = importance_of(pick.light());
    const float chance = chance_of_random_chain(path, vertex.position, importance);
    const uint32_t key = hash(hash(draw.words[0], draw.words[1]), draw.words[2]);
    Connection other;
    if (to_unit_float(key) < chance) other = finder.at_random(draw, hash(key), straight);
    straight.irradiance *= pick.weight();
    other.irradiance *= pick.weight() / chance;
    return {{straight, other}, importance};
  }

  template <class Bsdf>
  LAMBENT_APART static BsdfValue evaluate(const Bsdf& bsdf, Vec3 light) {
    return bsdf.eval(light);
  }

  const Job<Streams>& job_;
};

}  // namespace lambent::kernel
