// The path tracer: next-event estimation with multiple importance sampling, and Russian roulette.
#pragma once

#include "lambent/kernel/bvh/traversal.hpp"
#include "lambent/kernel/guiding/guided_bsdf.hpp"
#include "lambent/kernel/integrator/presence.hpp"
#include "lambent/kernel/integrator/transmittance.hpp"

namespace lambent::kernel {

struct Unobserved {
  template <class... Arguments>
  LAMBENT_PORTABLE void operator()(const Arguments&... /*arguments*/) const {}
};

/// The steps of a path. The loop around them belongs to each device, and comes down to:
///
///     start(path, pixel, sample);
///     do {
///       begin_ray(path, traversal, stack);
///       resume_ray(path, traversal);
///       while (!traversal.finished()) advance(path, traversal, stack, candidates);
///       if (end_ray(path, traversal.nearest(), candidates)) shade(path, record);
///     } while (path.has_ray());
///     result = finish(path);
template <Features F, RandomStreams Streams>
class Integrator {
 public:
  using Path = kernel::Path<F>;

  LAMBENT_PORTABLE explicit Integrator(const Job<Streams>& job) : job_(job) {}

  LAMBENT_PORTABLE void start(Path& path, uint32_t pixel, uint32_t sample) const {
    set_current_sample({pixel, sample});
    const SampleId id = job_.sampler.identify(pixel, sample);
    const float time = has(F, feature::motion) ? job_.time_of(id) : mid_shutter;
    start(path, id, job_.template camera_ray<F>(id, time), time);
  }

  LAMBENT_PORTABLE void start(Path& path, SampleId id, const Ray& ray,
                              float time = mid_shutter) const {
    if constexpr (has(F, feature::motion)) path.time = time;
    path.sample = id;
    path.ray = ray;
    path.radiance = {};
    path.throughput = Rgb::all(1);
    path.pdf = infinity;
    path.depth = 0;
    path.rays = 0;
    path.has_escaped = false;
    path.has_shadow_ray = false;
    path.continues = true;
    path.is_line_of_sight = true;
    path.is_cut_away = false;
    path.has_camera_hit = false;
    if constexpr (has(F, feature::cutaway)) path.still_culls = job_.frame.cutaway;
    if constexpr (may_pass) {
      path.straight_distance = 0;
      path.passed_face = 0;
    }
    if constexpr (has_solids) {
      path.radiance_scale = 1;
      path.media = job_.frame.starts_in_media ? MediumStack<F>::from(job_.view_of(id.pixel).media)
                                              : MediumStack<F>{};
    }
    if constexpr (has_volumes) path.wavelength = 0;
    if constexpr (is_guided) {
      path.cell = 0;
      path.outlook = {0, 1};
    }
  }

  /// `Search` is `Traversal<F>`, or a device's own with the same methods.
  template <class Search>
  LAMBENT_PORTABLE void begin_ray(Path& path, Search& traversal,
                                  typename Search::Stack& stack) const {
    traversal.begin(path.next_ray(), path.next_query(), stack);
    ++path.rays;
  }

  /// After `begin_ray`, and after the traversal has been paused.
  template <class Search>
  LAMBENT_PORTABLE void resume_ray(const Path& path, Search& traversal) const {
    traversal.resume(job_.geometry, path.next_ray(), path.time);
  }

  template <class Search>
  LAMBENT_PORTABLE void advance(const Path& path, Search& traversal, typename Search::Stack& stack,
                                CandidateStorage& candidates) const {
    set_current_sample({path.sample.pixel, path.sample.index});
    traversal.advance(job_.geometry, stack, candidates,
                      [&](const Hit& hit, PrimitiveTag tag, Traits traits) {
                        return presence_for<F>(job_, camera_of(path), path, hit, tag, traits);
                      });
  }

  /// Takes the result of the ray that `begin_ray` began, and returns whether there is a hit or a
  /// grid to shade. Unlike `shade` it is cheap, for a ray that has no candidates.
  LAMBENT_PORTABLE bool end_ray(Path& path, const ClosestHit<F>& nearest,
                                CandidateStorage& candidates) const {
    set_current_sample({path.sample.pixel, path.sample.index});
    if (!path.is_shadow_ray_next()) {
      arrive<F>(job_, path, nearest, candidates);
      path.continues = false;
      path.has_escaped = !nearest.hit().found() && !has_grids();
      return !path.has_escaped;
    }
    path.has_shadow_ray = false;
    if (nearest.is_blocked()) return false;
    if (attenuate_shadow_ray<F>(job_, path, nearest, candidates)) {
      path.radiance += path.shadow.radiance;
    } else {
      path.has_shadow_ray = path.rays < most_rays;
    }
    return false;
  }

  /// All of the above for one ray, for the small kernels, in which a thread keeps its path.
  LAMBENT_PORTABLE bool trace(Path& path) const {
    Traversal<F> traversal;
    typename Traversal<F>::Stack stack;
    CandidateStorage candidates;
    begin_ray(path, traversal, stack);
    resume_ray(path, traversal);
    while (!traversal.finished()) advance(path, traversal, stack, candidates);
    return end_ray(path, traversal.nearest(), candidates);
  }

  /// For a path that has no ray left.
  LAMBENT_PORTABLE SampleResult finish(Path& path) const {
    set_current_sample({path.sample.pixel, path.sample.index});
    if (path.has_escaped) gather_background(path);
    return {path.radiance, path.rays, path.depth > 0 || !path.has_escaped ? 1U : 0U,
            path.has_camera_hit};
  }

  /// For a path that has a hit to shade. A GPU shades those of one group together.
  LAMBENT_PORTABLE ShadingGroup shading_group(const Path& path) const {
    if constexpr (shading_group_count(F) == 1) return ShadingGroup::matte;
    if (may_have_grids && !path.arrival.hit.found()) return ShadingGroup::matte;
    return job_.geometry.primitives[path.arrival.hit.primitive].tag().shading_group();
  }

  /// Gathers the light at the path's hit, and leaves its next rays, if any. If this is the first
  /// surface on the camera ray, `record` gets its CameraHit, and returns whether it has kept it.
  /// A caller that knows the hit's group may leave other materials out of `Surfaces`. If the path
  /// is to be scattered, `observe` first gets the vertex and its BSDF.
  template <Features Surfaces = F, class Record, class Observe = Unobserved>
  LAMBENT_PORTABLE void shade(Path& path, const Record& record, const Observe& observe = {}) const {
    set_current_sample({path.sample.pixel, path.sample.index});
    const Arrival<F>& arrival = path.arrival;
    if (job_.frame.has_far_plane && path.depth == 0) {
      if (has_grids()) {
        const float far = camera_of(path).distance_to_far_plane(path.ray);
        if (far < arrival.hit.distance) path.arrival.hit = Hit::none(far);
      } else if (camera_of(path).clips(path.ray, arrival.hit)) {
        path.has_escaped = true;
        return;
      }
    }

    gather_view_lights(path, arrival.hit.distance);
    const SurfacePoint point = travel(path);
    if (may_have_grids && point.material == no_index) {
      path.has_escaped = true;
      return;
    }
    const Material& material = job_.appearance.materials[point.material];
    const bool from_front = dot(path.ray.direction, point.normal) < 0;
    const bool is_absent = may_pass && arrival.passes_by();
    if (has(F, feature::area_lights) && material.emits && !is_absent) {
      gather_emission(path, point, material, from_front);
    }
    if (is_absent || (has_volumes && material.bounds_volume)) {
      if constexpr (may_pass) go_straight_on(path, point, material, from_front);
      return;
    }
    if (path.depth == 0 && record(CameraHit{path.ray.origin, arrival.hit}))
      path.has_camera_hit = true;
    if (has(F, feature::surface_detail) && material.unlit && path.is_line_of_sight) {
      gather(path, material.color_at(reader(point.attributes)), 0);
    } else if (path.depth < job_.frame.max_depth || (has(F, feature::panes) && material.is_pane)) {
      scatter<Surfaces>(path, point, material, from_front, observe);
    }
  }

  /// What `shade` does for a face that is not there, less the medium on the way to it.
  LAMBENT_PORTABLE void pass_by(Path& path) const {
    SurfacePoint point = surface_point_at<F>(job_.geometry, path.ray, path.arrival.hit, path.time);
    point.margin = max(point.margin, path.arrival.clearance);
    go_straight_on(path, point, job_.appearance.materials[point.material],
                   dot(path.ray.direction, point.normal) < 0);
  }

  /// That of the path's hit. If it disperses light, the path takes on a wavelength.
  LAMBENT_PORTABLE Boundary<F> boundary(Path& path, const Material& material,
                                        bool from_front) const {
    const ConstSpan<Medium> media = job_.appearance.media;
    float nanometres = 0;
    if constexpr (has_volumes) {
      if (path.wavelength == 0 && media[material.interior].dispersion > 0) {
        const Wavelength wavelength =
            Wavelength::sample(job_.sampler.draw(path.sample, draw_for::wavelength).choice());
        path.wavelength = wavelength.nanometres;
        path.throughput *= wavelength.weight;
      }
      nanometres = path.wavelength;
    }
    return Boundary<F>::of(media, path.media, media_beyond(path, material, from_front),
                           material.interior, from_front, nanometres);
  }

  /// An estimate of the light that the grids let along a ray with a direction of unit length.
  LAMBENT_PORTABLE Rgb through_grids(const Path& path, const Ray& ray, float distance) const {
    if (!has_grids()) return Rgb::all(1);
    return grid_transmittance(job_.grids, ray, distance,
                              RandomSequence(hash(path.ray_key(), float_to_bits(ray.direction.x))));
  }

 private:
  static constexpr bool may_have_grids = has(F, feature::grids);
  static constexpr bool has_solids = has(F, feature::solids);
  static constexpr bool has_volumes = has(F, feature::volumes);
  static constexpr bool may_pass = has(F, feature::passable);
  static constexpr bool is_guided = has(F, feature::guiding);
  static constexpr uint32_t first_roulette_depth = is_guided ? 1 : 3;
  /// Paths with more throughput than this always survive roulette, and other survivors are
  /// reweighted up to it. Much of a room's light comes by paths that have lost most of their
  /// weight, and lifting them to 1 makes more noise than the rays that it saves would take away.
  static constexpr float roulette_throughput = 1.0f / 3;
  /// Going straight on is not limited by depth, so this is what ends a path that keeps doing it.
  static constexpr uint32_t most_rays = 1 << 15;
  /// Beyond it, draws for a bounce would have the numbers of others.
  static constexpr uint32_t most_depth = draw_for::time / 2 - 1;

  /// Where a shadow ray goes, in the shading frame. The density is zero if there is none.
  struct DirectLight {
    Vec3 direction{};
    float pdf = 0;
    bool skips_mis = false;  ///< No bounce can find that light, so there is no MIS.
  };

  LAMBENT_PORTABLE bool has_grids() const { return may_have_grids && !job_.grids.media.empty(); }

  LAMBENT_PORTABLE const Camera& camera_of(const Path& path) const {
    return job_.camera_of(path.sample.pixel);
  }

  LAMBENT_PORTABLE const ViewLighting& lighting_of(const Path& path) const {
    return job_.lighting_of(path.sample.pixel);
  }

  LAMBENT_PORTABLE const LightShares* light_shares(uint32_t cell) const {
    return is_guided ? &job_.guiding.lights[cell] : nullptr;
  }

  LAMBENT_PORTABLE TextureReader<F> reader(const SurfaceAttributes& attributes) const {
    return job_.appearance.template reader<F>(attributes);
  }

  LAMBENT_PORTABLE Rgb transmittance(MediumStack<F> media, float distance) const {
    if (media.current() == vacuum) return Rgb::all(1);
    return kernel::transmittance(job_.appearance.media[media.current()], distance);
  }

  /// Where the direction of the path's ray was sampled.
  static LAMBENT_PORTABLE Vec3 last_vertex(const Path& path) {
    return may_pass ? path.ray.at(-path.straight_distance) : path.ray.origin;
  }

  static LAMBENT_PORTABLE Rgb scaled_throughput(const Path& path) {
    if constexpr (has_solids) return path.throughput * path.radiance_scale;
    return path.throughput;
  }

  /// Adds light that the path ran into, and that a shadow ray finds with density `light_pdf`.
  static LAMBENT_PORTABLE void gather(Path& path, Rgb radiance, float light_pdf) {
    const float weight = path.pdf == infinity ? 1 : mis_weight(path.pdf, light_pdf);
    path.radiance += scaled_throughput(path) * radiance * weight;
  }

  LAMBENT_PORTABLE void gather_emission(Path& path, const SurfacePoint& point,
                                        const Material& material, bool from_front) const {
    const TextureReader<F> read = reader(point.attributes);
    // A shadow ray knows only the true normal, and MIS needs both ways to find the same light.
    Vec3 coat_normal = point.normal;
    const Layered* layered = material.surface.layers<F>();
    if (layered != nullptr && path.pdf == infinity) {
      const Frame tangents = Vertex<F>::at(point, material, read, -path.ray.direction).tangents;
      coat_normal = unit_or(tangents.to_world(read(layered->coat_normal)), tangents.z);
    }
    gather(path, material.emitted(read, from_front, dot(path.ray.direction, coat_normal)),
           job_.lights.template pdf<F>(job_.geometry, lighting_of(path), last_vertex(path), point,
                                       light_shares(path.cell), path.time));
  }

  /// Adds the view's own lights that the path's ray passes within that distance.
  LAMBENT_PORTABLE void gather_view_lights(Path& path, float distance) const {
    if constexpr (has(F, feature::view_lighting)) {
      if (path.depth == 0) return;
      const ViewLighting& view = lighting_of(path);
      LAMBENT_KEEP_LOOP
      for (uint32_t i = 0; i < view.count; ++i) {
        const LightHit hit = view.lights[i].intersect(path.ray, last_vertex(path));
        if (!(hit.pdf > 0 && hit.distance <= distance)) continue;
        Rgb reaching =
            hit.distance < infinity ? transmittance(path.media, hit.distance) : Rgb::all(1);
        if (has_grids()) reaching *= through_grids(path, path.ray, hit.distance);
        gather(path, hit.radiance * reaching, hit.pdf);
      }
    }
  }

  /// Absorption only scales the throughput, so this counts the sample as covered with a probability
  /// of 1 minus the transmittance.
  LAMBENT_PORTABLE void cover_by_absorption(Path& path) const {
    if constexpr (has_volumes || may_have_grids) {
      const Draw draw = job_.sampler.draw(path.sample, draw_for::free_flight(path.rays));
      if (draw.choice() >= average(path.throughput)) ++path.depth;
    }
  }

  LAMBENT_PORTABLE void gather_background(Path& path) const {
    if (job_.frame.transparent && path.depth == 0) return cover_by_absorption(path);
    if (job_.frame.has_background && path.depth == 0) return gather(path, job_.frame.background, 0);
    if (!has_grids()) gather_view_lights(path, infinity);  // With them, `shade` has done it.
    const EnvironmentValue sky = job_.lights.template background<F>(
        lighting_of(path), path.ray.direction, light_shares(path.cell));
    gather(path, sky.radiance, sky.pdf);
    if constexpr (has(F, feature::punctual_lights)) {
      for (uint32_t i = 0; i < job_.lights.distant_lights.size; ++i) {
        const DistantLight sun =
            job_.lights.template distant<F>(lighting_of(path), i, light_shares(path.cell));
        if (sun.covers(path.ray.direction)) gather(path, sun.radiance(), sun.pdf());
      }
    }
  }

  /// Through the homogeneous medium that the path is in. For one ray, a nearer limit gives the
  /// start of the same flight.
  LAMBENT_PORTABLE FreeFlight fly(const Path& path, float limit) const {
    // A ray that reaches the environment was in no medium, whatever open mesh it came through.
    if (!has_solids || (may_have_grids && !path.arrival.hit.found()))
      return {limit, Rgb::all(1), false};
    if constexpr (has_volumes) {
      const Medium& medium = job_.appearance.media[path.media.current()];
      if (!is_black(medium.scattering) && path.depth < job_.frame.max_depth) {
        const Draw draw = job_.sampler.draw(path.sample, draw_for::free_flight(path.rays));
        return medium.sample_free_flight(path.throughput, limit, draw.point());
      }
    }
    return {limit, transmittance(path.media, limit), false};
  }

  /// Gathers the grids' glow along a flight, and ends it sooner if one of them scatters the path.
  /// Returns that one's phase function, or `no_index`.
  LAMBENT_PORTABLE uint32_t cross_grids(Path& path, FreeFlight& flight) const {
    const Draw draw = job_.sampler.draw(path.sample, draw_for::free_flight(path.rays));
    const GridFlight smoke = fly_through(
        job_.grids, path.ray, flight.distance,
        path.depth < job_.frame.max_depth ? path.throughput : Rgb{},
        RandomSequence(~path.ray_key(), draw.extra()), [&](float distance, Rgb radiance) {
          path.radiance += scaled_throughput(path) * fly(path, distance).weight * radiance;
        });
    if (smoke.phase_material != no_index)
      flight = {smoke.distance, fly(path, smoke.distance).weight, true};
    flight.weight *= smoke.weight;
    return smoke.phase_material;
  }

  /// Takes the path along its ray, to the hit or to where a medium scatters it first. Such a place
  /// is shaded as a surface is, with the phase function for its material. If there is neither, the
  /// material is `no_index`.
  LAMBENT_PORTABLE SurfacePoint travel(Path& path) const {
    Arrival<F>& arrival = path.arrival;
    const Hit hit = arrival.hit;
    if constexpr (has_solids || may_have_grids) {
      FreeFlight flight = fly(path, hit.distance);
      uint32_t phase = no_index;
      if constexpr (may_have_grids) {
        if (has_grids()) phase = cross_grids(path, flight);
      }
      path.throughput *= flight.weight;
      if ((has_volumes || may_have_grids) && flight.scatters) {
        arrival.clearance = 0;
        if constexpr (has_volumes) {
          if (phase == no_index) phase = job_.appearance.media[path.media.current()].phase_material;
        }
        return {.position = path.ray.at(flight.distance),
                .normal = -path.ray.direction,
                .shading_normal = -path.ray.direction,
                .material = phase};
      }
      if (may_have_grids && !hit.found()) return {.material = no_index};
    }
    SurfacePoint point = surface_point_at<F>(job_.geometry, path.ray, hit, path.time);
    point.margin = max(point.margin, arrival.clearance);
    return point;
  }

  static LAMBENT_PORTABLE MediumStack<F> media_beyond(const Path& path, const Material& material,
                                                      bool from_front) {
    return path.arrival.is_contact() ? path.arrival.beyond
                                     : path.media.crossing(material.interior, from_front);
  }

  /// Takes the ray through its hit with no change of direction, and so none to its `pdf`.
  LAMBENT_PORTABLE void go_straight_on(Path& path, const SurfacePoint& point,
                                       const Material& material, bool from_front) const {
    if constexpr (has_solids) path.media = media_beyond(path, material, from_front);
    path.passed_face = path.arrival.face_over_others();
    const bool starts_in_front = from_front == (path.passed_face != 0);
    path.ray.origin =
        point.position + point.normal * (starts_in_front ? point.margin : -point.margin);
    path.straight_distance += path.arrival.hit.distance;
    // A path that is traced for the AOVs alone sees through any fog.
    const bool sees_through = has_volumes && job_.frame.max_depth == 0;
    path.continues = path.rays < most_rays && (sees_through || !is_black(path.throughput));
  }

  template <Features Surfaces, class Observe>
  LAMBENT_PORTABLE void scatter(Path& path, const SurfacePoint& point, const Material& material,
                                bool from_front, const Observe& observe) const {
    const TextureReader<F> read = reader(point.attributes);
    Vertex<F> vertex = Vertex<F>::at(point, material, read, -path.ray.direction);
    if constexpr (has_solids) vertex.boundary = boundary(path, material, from_front);
    if constexpr (may_pass) {
      // The shadow ray is about to take the arrival's place, and `bounce` undoes what is not
      // needed.
      path.passed_face = path.arrival.face_over_others();
      if constexpr (has(F, feature::panes)) path.straight_distance += path.arrival.hit.distance;
      vertex.covers_others = path.passed_face != 0;
    }
    if constexpr (is_guided) vertex.cell = job_.guiding.cell_at(vertex.position, vertex.normal);
    // Past the last bounce a path may still go through panes. Its last shadow ray did, and MIS
    // shares the light between the two.
    const bool is_spent = has(F, feature::panes) && path.depth >= job_.frame.max_depth;
    const DirectLight light = is_spent ? DirectLight{} : sample_direct_light(path, vertex);

    const ShadingContext<F> context =
        vertex.context(job_.appearance, material, read, -path.ray.direction);
    const Draw draw = job_.sampler.draw(path.sample, draw_for::scattering(path.depth));
    const BsdfSample onwards = material.surface.visit<Surfaces>([&](const auto& surface) {
      const auto bsdf = surface.at(context);
      observe(vertex, bsdf);
      if constexpr (is_guided) {
        return scatter_guided(bsdf, vertex, path, light, draw);
      } else {
        return scatter_by(bsdf, path, light, draw);
      }
    });
    // Here a GPU's lanes do it together, which they would not after the shadow ray.
    if (has_grids() && path.has_shadow_ray) dim_shadow_ray(path);
    ++path.depth;
    if (is_spent && !(onwards.goes_straight() && path.depth < most_depth)) return;
    bounce(path, vertex, material, onwards, draw.extra());
  }

  LAMBENT_PORTABLE void dim_shadow_ray(Path& path) const {
    ShadowRay& shadow = path.shadow;
    const float scale = length(shadow.ray.direction);
    shadow.radiance *= through_grids(path, {shadow.ray.origin, shadow.ray.direction / scale},
                                     shadow.length() * scale);
    path.has_shadow_ray = !is_black(shadow.radiance);
  }

  /// Weighs the shadow ray, and samples the next direction.
  template <class Bsdf>
  static LAMBENT_PORTABLE BsdfSample scatter_by(const Bsdf& bsdf, Path& path,
                                                const DirectLight& light, const Draw& draw) {
    if constexpr (has(F, feature::metallic_roughness) &&
                  requires { bsdf.pick(draw.point(), draw.choice()); }) {
      // One copy of `eval` serves both. It is long, and a GPU spends a third of its time waiting
      // for instructions.
      BsdfSample onwards = bsdf.pick(draw.point(), draw.choice());
      LAMBENT_KEEP_LOOP
      for (int pass = 0; pass < 2; ++pass) {
        if (pass == 0 ? !(light.pdf > 0) : onwards.has_weight()) continue;
        const BsdfValue value = bsdf.eval(pass == 0 ? light.direction : onwards.direction);
        if (pass == 0) {
          weight_shadow_ray(path, light, value);
        } else {
          onwards = onwards.with_weight(value);
        }
      }
      return onwards;
    } else {
      if (light.pdf > 0) weight_shadow_ray(path, light, bsdf.eval(light.direction));
      return bsdf.sample(draw.point(), draw.choice());
    }
  }

  template <class Bsdf>
  LAMBENT_PORTABLE BsdfSample scatter_guided(const Bsdf& bsdf, const Vertex<F>& vertex, Path& path,
                                             const DirectLight& light, const Draw& draw) const {
    const GuidedBsdf<Bsdf> guided(bsdf, job_.guiding, vertex.cell, vertex.frame);
    BsdfSample onwards = scatter_by(guided, path, light, draw);
    if (!onwards.has_weight()) {
      const float worth = guided.update(path.outlook);
      onwards.weight *= worth;
      path.radiance_scale /= worth;
    }
    return onwards;
  }

  /// Picks a light and writes all of the shadow ray that does not depend on the material, so that
  /// little of it is held in registers while the material is evaluated.
  LAMBENT_PORTABLE DirectLight sample_direct_light(Path& path, const Vertex<F>& vertex) const {
    if constexpr (!has(F, feature::any_light)) return {};
    const LightSample light = job_.lights.template sample<F>(
        job_.geometry, job_.appearance, lighting_of(path), vertex.origin({0, 0, 1}),
        job_.sampler.draw(path.sample, draw_for::light(path.depth)), light_shares(vertex.cell),
        path.time);
    const Vec3 local = vertex.frame.to_local(light.direction);
    const bool transmitted = local.z < 0;
    const bool hidden_by_surface = transmitted != (dot(light.direction, vertex.normal) < 0) ||
                                   (transmitted && vertex.covers_others);
    if (!(light.pdf > 0) || hidden_by_surface || is_black(light.radiance)) return {};

    Rgb radiance = scaled_throughput(path) * light.radiance;
    if constexpr (has_solids) {
      if (transmitted) radiance *= vertex.boundary.radiance_scale();
      const MediumStack<F> media = transmitted ? vertex.boundary.beyond : path.media;
      if constexpr (has_volumes) {
        path.shadow_media = media;
      } else if (light.distance < infinity) {
        // A ray that reaches the environment was in no solid, whatever open mesh it came through.
        radiance *= transmittance(media, light.distance);
      }
    }
    const RayQuery query = light.shadow_query();
    path.shadow = {light.shadow_ray(vertex.origin(local)), radiance, query.end_slack};
    path.shadow_target = query.target;
    // A lamp that is cut away still shines, but only shadow rays find it.
    const bool is_cut_away = has(F, feature::cutaway) && path.is_cut_away &&
                             camera_of(path).is_behind(light.target, light.one_sided_normal);
    return {local, light.pdf, light.is_delta || is_cut_away};
  }

  static LAMBENT_PORTABLE void weight_shadow_ray(Path& path, const DirectLight& light,
                                                 const BsdfValue& bsdf) {
    const float weight = light.skips_mis ? 1 : mis_weight(light.pdf, bsdf.pdf);
    path.shadow.radiance *= bsdf.value * (weight / light.pdf);
    path.has_shadow_ray = !is_black(bsdf.value);
  }

  static LAMBENT_PORTABLE void bounce(Path& path, const Vertex<F>& vertex, const Material& material,
                                      const BsdfSample& sample, float u_roulette) {
    const Rgb throughput = path.throughput * sample.weight;
    const float survival = path.depth < first_roulette_depth
                               ? 1
                               : min(max_component(throughput) * (1 / roulette_throughput), 1.0f);
    if (is_black(throughput) || u_roulette >= survival) return;

    path.throughput = throughput / survival;
    path.continues = true;
    path.ray.origin = vertex.origin(sample.direction);
    const bool transmitted = sample.direction.z < 0;
    if constexpr (has_solids) {
      if (transmitted) {
        path.radiance_scale *= vertex.boundary.radiance_scale();
        path.media = vertex.boundary.beyond;
      }
    }
    // Shadow rays come through a pane too, so for MIS this is still the ray that it was.
    if (has(F, feature::panes) && sample.goes_straight() && material.is_pane) return;

    path.ray.direction = normalize(vertex.frame.to_world(sample.direction));
    path.pdf = transmitted && vertex.covers_others ? infinity : sample.pdf;
    if constexpr (is_guided) path.cell = static_cast<uint16_t>(vertex.cell);
    if constexpr (may_pass) {
      path.straight_distance = 0;
      if (!transmitted) path.passed_face = 0;
    }
    if constexpr (has(F, feature::cutaway)) path.still_culls = false;
    if (has(F, feature::surface_detail) && sample.pdf < infinity && !transmitted) {
      path.is_line_of_sight = false;
    }
  }

  const Job<Streams>& job_;
};

}  // namespace lambent::kernel
