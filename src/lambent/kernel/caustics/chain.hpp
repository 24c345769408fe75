// Specular chains: rays that go from a shading point through smooth glass and off mirrors, in the
// hope of ending up at a light.
#pragma once

#include "lambent/kernel/integrator/integrator.hpp"

namespace lambent::kernel {

/// Every surface and medium. Paths with these features trace no shadow rays.
inline constexpr Features unlit_paths =
    (feature::all | feature::motion | feature::grids) & ~(feature::any_light | feature::light_tree);

/// What a chain does at each smooth surface that it meets.
struct Route {
  static constexpr uint32_t most_steps = 16;

  uint32_t steps = 0;
  uint32_t reflections = 0;  ///< A bit for each step. At the others it is transmitted.

  LAMBENT_PORTABLE bool operator==(const Route& other) const {
    return steps == other.steps && reflections == other.reflections;
  }
};

struct Chain {
  /// One that misses by more is not thought of as going to the light.
  static constexpr float widest_miss = 0.5f;

  Route route;
  uint32_t bends = 0;     ///< The steps that were not through a pane. With none, the rest is void.
  float probability = 1;  ///< Of the route, if it was chosen at random.
  Vec3 direction{};       ///< Of its last leg.
  /// How far that leg is off the light: an angle, or for a point light the distance at which it
  /// passes, over the chain's whole length.
  Vec3 miss{};
  /// What the light would give the shading point if the chain neither spread nor focused it. Black
  /// if the last leg is blocked.
  Rgb irradiance{};

  LAMBENT_PORTABLE bool is_bent() const { return bends > 0; }
};

/// How a chain decides between reflection and transmission, and whether to go on past the light.
struct Steering {
  enum class Kind : uint32_t { straight, at_random, along_route };

  Kind kind;
  uint32_t key = 0;  ///< For random numbers.
  Route route{};

  static LAMBENT_PORTABLE Steering along(Route route) { return {Kind::along_route, 0, route}; }

  /// `chance` is that of reflecting at random.
  LAMBENT_PORTABLE bool reflects(Chain& chain, float chance) const {
    if (kind == Kind::at_random) return decide(chain, 2 * chain.route.steps, chance);
    return (route.reflections >> chain.route.steps & 1) != 0;
  }

  /// For a chain that passes the light on its way to another mirror or glass.
  LAMBENT_PORTABLE bool ends(Chain& chain) const {
    if (kind == Kind::at_random) return decide(chain, 2 * chain.route.steps + 1, 0.5f);
    return kind == Kind::straight || chain.route.steps == route.steps;
  }

  /// Whether a chain may end with that route.
  LAMBENT_PORTABLE bool allows(Route taken) const {
    return kind != Kind::along_route || taken == route;
  }

  LAMBENT_PORTABLE bool has_left_route(const Chain& chain) const {
    return kind == Kind::along_route && chain.route.steps > route.steps;
  }

 private:
  LAMBENT_PORTABLE bool decide(Chain& chain, uint32_t number, float chance) const {
    const bool is_taken = to_unit_float(hash(key, number)) < chance;
    chain.probability *= is_taken ? chance : 1 - chance;
    return is_taken;
  }
};

/// Traces the chains from one shading point to one delta light. A chain is a function of its
/// direction and steering alone: even faces with alpha are there for all of them or for none.
template <RandomStreams Streams>
class ChainTracer {
 public:
  using Path = kernel::Path<unlit_paths>;
  using Vertex = kernel::Vertex<unlit_paths>;

  /// The sides of the surface that its BSDF takes light from.
  struct Sides {
    bool front, back;
  };

  /// It refers to all of them. The path is about to be scattered at the vertex.
  LAMBENT_PORTABLE ChainTracer(const Job<Streams>& job, const Path& path, const Vertex& vertex,
                               Sides sides, const ViewLight& light)
      : job_(job), integrator_(job), path_(path), vertex_(vertex), sides_(sides), light_(light) {}

  /// The result is not bent if the steering cannot be followed.
  LAMBENT_APART Chain trace(Vec3 direction, const Steering& steering) const {
    Path path = leaving_in(direction);
    Chain chain;
    float travelled = 0;
    LAMBENT_KEEP_LOOP
    while (path.continues && !steering.has_left_route(chain)) {
      const bool has_hit = integrator_.trace(path) && path.arrival.hit.found();
      const float distance = has_hit ? path.arrival.hit.distance : infinity;
      const Aim aim = aim_of(path.ray, travelled);
      const bool passes_light = chain.is_bent() && aim.is_met_within(distance);
      SurfacePoint point{};
      if (has_hit)
        point = surface_point_at<unlit_paths>(job_.geometry, path.ray, path.arrival.hit, path.time);
      const Material& material = job_.appearance.materials[point.material];
      const bool is_absent = has_hit && has_no_surface(path, material);
      const bool may_bend = has_hit && !is_absent && material.casts_caustics;
      const bool is_stopped = !has_hit || !(is_absent || may_bend || material.is_pane);

      if (is_stopped || (passes_light && (!may_bend || steering.ends(chain)))) {
        if (!steering.allows(chain.route)) break;
        chain.direction = path.ray.direction;
        chain.miss = aim.miss;
        if (passes_light) chain.irradiance = light_along(path, aim, travelled);
        return chain;
      }
      travelled += distance;
      path.throughput = dimmed(path, distance);
      if (is_absent) {
        integrator_.pass_by(path);
      } else {
        take_step(path, point, steering, chain);
      }
    }
    return {};
  }

 private:
  struct Aim {
    Vec3 miss;
    float distance;  ///< Along the ray, to where it is nearest to the light.

    /// The light may sit on a surface.
    LAMBENT_PORTABLE bool is_met_within(float reach) const {
      return distance > 0 && reach >= distance * (1 - 1e-4f) && length(miss) < Chain::widest_miss;
    }
  };

  LAMBENT_PORTABLE static bool has_no_surface(const Path& path, const Material& material) {
    return path.arrival.passes_by() || material.bounds_volume;
  }

  LAMBENT_PORTABLE Aim aim_of(const Ray& ray, float travelled) const {
    if (light_.kind != ViewLight::Kind::point)
      return {ray.direction - light_.distant.axis, infinity};
    const Vec3 to_light = light_.point.position - ray.origin;
    const float distance = max(dot(to_light, ray.direction), 0.0f);
    return {(ray.direction * distance - to_light) / (travelled + distance), distance};
  }

  /// It comes from as far away as the whole chain is long.
  LAMBENT_PORTABLE Rgb light_along(const Path& path, const Aim& aim, float travelled) const {
    const Rgb carried = dimmed(path, aim.distance) * path.radiance_scale;
    if (light_.kind != ViewLight::Kind::point) return light_.distant.irradiance * carried;
    const Vec3 unfolded = light_.point.position - path.ray.direction * (travelled + aim.distance);
    return light_.point.sample(unfolded).radiance * carried;
  }

  LAMBENT_PORTABLE Path leaving_in(Vec3 direction) const {
    const Vec3 local = vertex_.frame.to_local(direction);
    const bool transmitted = local.z < 0;
    Path path = path_;
    path.ray = {vertex_.origin(local), direction};
    path.throughput = Rgb::all(1);
    path.radiance_scale = transmitted ? vertex_.boundary.radiance_scale() : 1;
    if (transmitted) path.media = vertex_.boundary.beyond;
    path.passed_face = 0;
    path.still_culls = false;
    ++path.depth;
    path.continues = transmitted == (dot(direction, vertex_.normal) < 0) &&
                     (transmitted ? sides_.back && !vertex_.covers_others : sides_.front);
    return path;
  }

  /// A ray that reaches the environment was in no medium, whatever open mesh it came through.
  LAMBENT_PORTABLE Rgb dimmed(const Path& path, float distance) const {
    const Rgb carried = path.throughput * integrator_.through_grids(path, path.ray, distance);
    if (distance == infinity) return carried;
    return carried * transmittance(job_.appearance.media[path.media.current()], distance);
  }

  /// A faint reflection is tried more often than its share, since the straight chain finds most of
  /// what is transmitted.
  static LAMBENT_PORTABLE float chance_to_reflect(const SpecularLobes& lobes) {
    if (is_black(lobes.reflected)) return 0;
    const float reflected = max_component(lobes.reflected);
    return max(reflected / (reflected + max_component(lobes.transmitted)), 0.2f);
  }

  /// Leaves the path's next ray, if there is one.
  LAMBENT_PORTABLE void take_step(Path& path, SurfacePoint point, const Steering& steering,
                                  Chain& chain) const {
    const Material& material = job_.appearance.materials[point.material];
    const TextureReader<unlit_paths> read =
        job_.appearance.template reader<unlit_paths>(point.attributes);
    const Vec3 view = -path.ray.direction;
    point.margin = max(point.margin, path.arrival.clearance);
    Vertex vertex = Vertex::at(point, material, read, view);
    vertex.boundary = integrator_.boundary(path, material, dot(view, point.normal) > 0);
    const ShadingContext<unlit_paths> context =
        vertex.context(job_.appearance, material, read, view);
    SpecularLobes lobes = material.surface.visit<unlit_paths>([&](const auto& surface) {
      if constexpr (requires { surface.at(context).specular(); }) {
        return surface.at(context).specular();
      } else {
        return SpecularLobes{};
      }
    });
    if (!material.casts_caustics) lobes.reflected = {};

    const bool reflects = steering.reflects(chain, chance_to_reflect(lobes));
    const bool bends = reflects || !material.is_pane;
    path.throughput *= reflects ? lobes.reflected : lobes.transmitted;
    chain.route.reflections |= (reflects ? 1U : 0U) << chain.route.steps++;
    chain.bends += bends ? 1 : 0;
    if (is_black(path.throughput) || chain.route.steps > Route::most_steps ||
        path.depth + chain.bends > job_.frame.max_depth) {
      return;
    }
    if (!bends) return integrator_.pass_by(path);

    const Vec3 local = reflects ? reflect(context.view, {0, 0, 1}) : lobes.refraction;
    path.ray = {vertex.origin(local), normalize(vertex.frame.to_world(local))};
    if (!reflects) {
      path.radiance_scale *= vertex.boundary.radiance_scale();
      path.media = vertex.boundary.beyond;
    }
    path.passed_face = 0;
    path.continues = true;
  }

  const Job<Streams>& job_;
  Integrator<unlit_paths, Streams> integrator_;
  const Path& path_;
  const Vertex& vertex_;
  Sides sides_;
  const ViewLight& light_;
};

}  // namespace lambent::kernel
