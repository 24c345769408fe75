// The path tracer: next-event estimation with multiple importance sampling, and Russian roulette.
#pragma once

#include "lambent/kernel/alpha.hpp"
#include "lambent/kernel/geometry/traversal.hpp"
#include "lambent/kernel/vertex.hpp"

namespace lambent::kernel {

/// The steps of a path. The loop around them belongs to each device, and comes down to:
///
///     start(path, pixel, sample);
///     do {
///       begin_ray(path, traversal, stack);
///       while (!traversal.finished()) advance(path, traversal, stack);
///       end_ray(path, traversal.hit());
///       if (path.has_hit) shade(path);
///     } while (path.has_ray());
template <Features F, RandomStreams Streams>
class Integrator {
 public:
  using Path = kernel::Path<F>;

  LAMBENT_PORTABLE explicit Integrator(const Job<Streams>& job) : job_(job) {}

  LAMBENT_PORTABLE void start(Path& path, uint32_t pixel, uint32_t sample) const {
    take_in_hand({pixel, sample});
    const FrameSetup& frame = job_.frame;
    const SampleId id = job_.sampler.identify(pixel, sample);
    path.sample = id;
    path.ray = frame.camera_ray(pixel, job_.sampler.draw(id, draw_for::camera));
    path.radiance = {};
    path.throughput = Rgb::all(1);
    path.pdf = infinity;
    path.depth = 0;
    path.rays = 0;
    path.continues = true;
    path.has_hit = false;
    path.has_shadow_ray = false;
    if constexpr (has_solids) {
      path.radiance_scale = 1;
      path.media = frame.media;
    }
    if constexpr (has(F, feature::surface_detail)) path.is_line_of_sight = true;
    if constexpr (has_volumes) {
      path.last_vertex = path.ray.origin;
      path.wavelength = 0;
      path.shadow_crossings = 0;
    }
  }

  /// `Search` is `Traversal<F>`, or a device's own with the same methods.
  template <class Search>
  LAMBENT_PORTABLE void begin_ray(Path& path, Search& traversal,
                                  typename Search::Stack& stack) const {
    const bool shadow = path.has_shadow_ray;
    traversal.begin(path.next_ray(), shadow && !path.shadow_ray_is_endless ? 1 : infinity,
                    path.next_kind(), stack);
    ++path.rays;
  }

  template <class Search>
  LAMBENT_PORTABLE void advance(const Path& path, Search& traversal,
                                typename Search::Stack& stack) const {
    take_in_hand({path.sample.pixel, path.sample.index});
    traversal.advance(job_.geometry, stack, [&](const Hit& hit, PrimitiveTag tag) {
      return is_present<F>(job_, path, hit, tag);
    });
  }

  /// Takes the result of the ray that `begin_ray` began. It is cheap, unlike `shade`.
  LAMBENT_PORTABLE void end_ray(Path& path, const Hit& hit) const {
    take_in_hand({path.sample.pixel, path.sample.index});
    if (path.has_shadow_ray) {
      if constexpr (has_volumes) {
        if (follow_shadow_ray(path, hit)) return;
      }
      if (!hit.found()) path.radiance += path.shadow_radiance;
      path.has_shadow_ray = false;
    } else {
      path.hit = hit;
      path.continues = false;
      path.has_hit = true;
    }
  }

  /// Gathers the light at the end of the path's ray, and leaves its next rays, if any.
  LAMBENT_PORTABLE void shade(Path& path) const {
    take_in_hand({path.sample.pixel, path.sample.index});
    const Hit hit = path.hit;
    path.has_hit = false;
    if (!hit.found()) return gather_background(path);

    const SurfacePoint point = travel(path, hit);
    const Material& material = job_.appearance.materials[point.material];
    const bool from_front = dot(path.ray.direction, point.normal) < 0;
    if (has(F, feature::area_lights) && material.emits) {
      gather(path, material.emitted(reader(point.attributes), from_front),
             job_.lights.template pdf<F>(last_vertex(path), point));
    }
    if (has_volumes && material.bounds_volume) {
      pass_through(point, path.ray, path.media);
      path.continues = path.rays < most_rays && !is_black(path.throughput);
    } else if (has(F, feature::surface_detail) && material.unlit && path.is_line_of_sight) {
      gather(path, material.color_at(reader(point.attributes)), 0);
    } else if (path.depth < job_.frame.max_depth) {
      scatter(path, point, material, from_front);
    }
  }

 private:
  static constexpr bool has_solids = has(F, feature::solids);
  static constexpr bool has_volumes = has(F, feature::volumes);
  static constexpr uint32_t first_roulette_depth = 3;
  /// Roulette spares paths that carry more than this, and lifts those that survive it to this. Much
  /// of a room's light comes by paths that have lost most of their weight, and lifting them to 1
  /// makes more noise than the rays that it saves would take away.
  static constexpr float roulette_throughput = 1.0f / 3;
  /// Crossing a volume's bounds adds no depth, so this is what ends a path that keeps doing it.
  static constexpr uint32_t most_rays = 1 << 15;

  /// Where a shadow ray goes, in the shading frame. The density is zero if there is none.
  struct Aim {
    Vec3 direction{};
    float pdf = 0;
    bool is_delta = false;
  };

  LAMBENT_PORTABLE TextureReader<F> reader(const SurfaceAttributes& attributes) const {
    return job_.appearance.template reader<F>(attributes);
  }

  LAMBENT_PORTABLE Rgb transmittance(MediumStack media, float distance) const {
    if (media.current() == vacuum) return Rgb::all(1);
    return kernel::transmittance(job_.appearance.media[media.current()], distance);
  }

  static LAMBENT_PORTABLE Vec3 last_vertex(const Path& path) {
    if constexpr (has_volumes) return path.last_vertex;
    return path.ray.origin;
  }

  static LAMBENT_PORTABLE Rgb importance(const Path& path) {
    return has_solids ? path.throughput * path.radiance_scale : path.throughput;
  }

  /// Adds light that the path ran into, and that a shadow ray finds with density `light_pdf`.
  static LAMBENT_PORTABLE void gather(Path& path, Rgb radiance, float light_pdf) {
    const float weight = path.pdf == infinity ? 1 : mis_weight(path.pdf, light_pdf);
    path.radiance += importance(path) * radiance * weight;
  }

  /// Absorption weighs a ray and does not stop it, so here smoke gets its share of alpha.
  LAMBENT_PORTABLE void cover_by_absorption(Path& path) const {
    if constexpr (has_volumes) {
      const Draw draw = job_.sampler.draw(path.sample, draw_for::free_flight(path.rays));
      if (draw.choice() >= average(path.throughput)) ++path.depth;
    }
  }

  LAMBENT_PORTABLE void gather_background(Path& path) const {
    if (job_.frame.transparent && path.depth == 0) return cover_by_absorption(path);
    const EnvironmentValue sky = job_.lights.template background<F>(path.ray.direction);
    gather(path, sky.radiance, sky.pdf);
    if constexpr (has(F, feature::punctual_lights)) {
      for (uint32_t i = 0; i < job_.lights.distant_lights.size; ++i) {
        const DistantLight& sun = job_.lights.distant_lights[i];
        if (sun.covers(path.ray.direction)) gather(path, sun.radiance(), sun.pdf());
      }
    }
  }

  /// Takes the path along its ray, to the hit or to where a medium scatters it first. Such a place
  /// is shaded as a surface is, with the phase function for its material.
  LAMBENT_PORTABLE SurfacePoint travel(Path& path, const Hit& hit) const {
    if constexpr (has_volumes) {
      const Medium& medium = job_.appearance.media[path.media.current()];
      if (!is_black(medium.scattering) && path.depth < job_.frame.max_depth) {
        const Draw draw = job_.sampler.draw(path.sample, draw_for::free_flight(path.rays));
        const Flight flight = medium.sample_flight(path.throughput, hit.distance, draw.point());
        path.throughput *= flight.weight;
        if (flight.scatters) {
          return {.position = path.ray.at(flight.distance),
                  .normal = -path.ray.direction,
                  .shading_normal = -path.ray.direction,
                  .material = medium.phase_material};
        }
      } else {
        path.throughput *= kernel::transmittance(medium, hit.distance);
      }
    } else if constexpr (has_solids) {
      path.throughput *= transmittance(path.media, hit.distance);
    }
    return locate<F>(job_.geometry, path.ray, hit);
  }

  /// Moves a ray's origin to the far side of a volume's bounds.
  LAMBENT_PORTABLE void pass_through(const SurfacePoint& point, Ray& ray,
                                     MediumStack& media) const {
    const bool from_front = dot(ray.direction, point.normal) < 0;
    const uint32_t interior = job_.appearance.materials[point.material].interior;
    media = from_front ? media.entering(interior) : media.leaving(interior);
    ray.origin = point.position + point.normal * (from_front ? -point.margin : point.margin);
  }

  /// Attenuates a shadow ray up to its hit, and returns whether it goes on from there.
  LAMBENT_PORTABLE bool follow_shadow_ray(VolumePath& path, const Hit& hit) const {
    Ray& ray = path.shadow_ray;
    if (hit.distance < infinity) {
      path.shadow_radiance *=
          transmittance(path.shadow_media, hit.distance * length(ray.direction));
    }
    if (!hit.found() || path.shadow_crossings >= most_rays ||
        !job_.geometry.primitives[hit.primitive].tag().is(PrimitiveTag::bounds_volume)) {
      return false;
    }
    // What goes on is the same ray. Traversal may have looked beyond these bounds already, and must
    // find the same there again.
    --path.rays;
    ++path.shadow_crossings;
    const Vec3 start = ray.origin;
    pass_through(locate<F>(job_.geometry, ray, hit), ray, path.shadow_media);
    if (!path.shadow_ray_is_endless) ray.direction = ray.direction - (ray.origin - start);
    return true;
  }

  LAMBENT_PORTABLE Boundary boundary(Path& path, const Material& material, bool from_front) const {
    const View<Medium> media = job_.appearance.media;
    if constexpr (has_volumes) {
      if (path.wavelength == 0 && media[material.interior].dispersion > 0) {
        const Wavelength wavelength =
            Wavelength::sample(job_.sampler.draw(path.sample, draw_for::wavelength).choice());
        path.wavelength = wavelength.nanometres;
        path.throughput *= wavelength.weight;
      }
      return Boundary::of<F>(media, path.media, material.interior, from_front, path.wavelength);
    } else if constexpr (has_solids) {
      return Boundary::of<F>(media, path.media, material.interior, from_front);
    } else {
      return {};
    }
  }

  LAMBENT_PORTABLE void scatter(Path& path, const SurfacePoint& point, const Material& material,
                                bool from_front) const {
    const TextureReader<F> read = reader(point.attributes);
    Vertex vertex = Vertex::at(point, material, read, -path.ray.direction);
    vertex.boundary = boundary(path, material, from_front);
    const Aim light = aim_shadow_ray(path, vertex);

    Vec3 view = vertex.frame.to_local(-path.ray.direction);
    view.z = max(view.z, 1e-6f);
    const ShadingContext<F> context{read,
                                    job_.appearance.tables[0],
                                    view,
                                    material.color_at(read),
                                    vertex.boundary.relative_ior,
                                    vertex.local_tangents()};
    const Draw draw = job_.sampler.draw(path.sample, draw_for::scattering(path.depth));
    const BsdfSample onwards = material.surface.visit<F>([&](const auto& surface) {
      const auto bsdf = surface.at(context);
      if (light.pdf > 0) weigh_shadow_ray(path, light, bsdf.eval(light.direction));
      return bsdf.sample(draw.point(), draw.choice());
    });
    ++path.depth;
    bounce(path, vertex, onwards, draw.extra());
  }

  /// Picks a light and writes all of the shadow ray that does not depend on the material, so that
  /// little of it is held in registers while the material is evaluated.
  LAMBENT_PORTABLE Aim aim_shadow_ray(Path& path, const Vertex& vertex) const {
    if constexpr (!has(F, feature::area_lights | feature::environment_light |
                              feature::punctual_lights))
      return {};
    const LightSample light =
        job_.lights.template sample<F>(job_.geometry, job_.appearance, vertex.origin({0, 0, 1}),
                                       job_.sampler.draw(path.sample, draw_for::light(path.depth)));
    const Vec3 local = vertex.frame.to_local(light.direction);
    const bool transmitted = local.z < 0;
    const bool hidden_by_surface = transmitted != (dot(light.direction, vertex.normal) < 0);
    if (!(light.pdf > 0) || hidden_by_surface || is_black(light.radiance)) return {};

    Rgb radiance = importance(path) * light.radiance;
    const bool endless = light.distance == infinity;
    if constexpr (has_solids) {
      if (transmitted) radiance *= 1 / square(vertex.boundary.relative_ior);
      const MediumStack media = transmitted ? vertex.boundary.beyond : path.media;
      if constexpr (has_volumes) {
        path.shadow_media = media;
      } else if (!endless) {
        // A ray that reaches the environment was in no solid, whatever open mesh it came through.
        radiance *= transmittance(media, light.distance);
      }
    }
    const Vec3 origin = vertex.origin(local);
    path.shadow_ray = {origin, endless ? light.direction : light.target - origin};
    path.shadow_ray_is_endless = endless;
    path.shadow_radiance = radiance;
    return {local, light.pdf, light.is_delta};
  }

  static LAMBENT_PORTABLE void weigh_shadow_ray(Path& path, const Aim& light,
                                                const BsdfValue& bsdf) {
    const float weight = light.is_delta ? 1 : mis_weight(light.pdf, bsdf.pdf);
    path.shadow_radiance *= bsdf.value * (weight / light.pdf);
    path.has_shadow_ray = !is_black(bsdf.value);
  }

  static LAMBENT_PORTABLE void bounce(Path& path, const Vertex& vertex, const BsdfSample& sample,
                                      float u_roulette) {
    const Rgb throughput = path.throughput * sample.weight;
    const float survival = path.depth < first_roulette_depth
                               ? 1
                               : min(max_component(throughput) * (1 / roulette_throughput), 1.0f);
    if (is_black(throughput) || u_roulette >= survival) return;

    path.throughput = throughput / survival;
    path.pdf = sample.pdf;
    path.ray = {vertex.origin(sample.direction),
                normalize(vertex.frame.to_world(sample.direction))};
    path.continues = true;
    if constexpr (has_volumes) path.last_vertex = path.ray.origin;
    if (has(F, feature::surface_detail) && sample.pdf < infinity && sample.direction.z > 0) {
      path.is_line_of_sight = false;
    }
    if (has_solids && sample.direction.z < 0) {
      path.radiance_scale /= square(vertex.boundary.relative_ior);
      path.media = vertex.boundary.beyond;
    }
  }

  const Job<Streams>& job_;
};

}  // namespace lambent::kernel
