// The path tracer: next-event estimation with multiple importance sampling, and Russian roulette.
#pragma once

#include "lambent/kernel/geometry/traversal.hpp"
#include "lambent/kernel/job.hpp"
#include "lambent/kernel/materials/shading_frame.hpp"
#include "lambent/kernel/path.hpp"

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
  LAMBENT_PORTABLE explicit Integrator(const Job<Streams>& job) : job_(job) {}

  LAMBENT_PORTABLE void start(Path& path, uint32_t pixel, uint32_t sample) const {
    const FrameSetup& frame = job_.frame;
    const SampleId id = job_.sampler.identify(pixel, sample);
    const Draw draw = job_.sampler.draw(id, draw_for::camera);
    path.sample = id;
    path.ray = frame.camera.ray(pixel % frame.width, frame.first_row + pixel / frame.width,
                                draw.point(), {draw.choice(), draw.extra()});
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
      path.media = MediumStack{};
    }
  }

  LAMBENT_PORTABLE void begin_ray(Path& path, Traversal<F>& traversal,
                                  TraversalStack<F>& stack) const {
    const bool shadow = path.has_shadow_ray;
    const RayKind kind =
        shadow ? RayKind::shadow : (path.depth == 0 ? RayKind::camera : RayKind::bounce);
    traversal.begin(path.next_ray(), shadow && !path.shadow_ray_is_endless ? 1 : infinity, kind,
                    stack);
    ++path.rays;
  }

  LAMBENT_PORTABLE void advance(const Path& path, Traversal<F>& traversal,
                                TraversalStack<F>& stack) const {
    traversal.advance(job_.geometry, stack,
                      [&](const Hit& hit, PrimitiveTag tag) { return is_present(path, hit, tag); });
  }

  /// Takes the result of the ray that `begin_ray` began. It is cheap, unlike `shade`.
  static LAMBENT_PORTABLE void end_ray(Path& path, const Hit& hit) {
    if (path.has_shadow_ray) {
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
    const Hit hit = path.hit;
    path.has_hit = false;
    if (!hit.found()) {
      const EnvironmentValue sky = job_.lights.template background<F>(path.ray.direction);
      gather(path, sky.radiance, sky.pdf);
      return;
    }
    if constexpr (has_solids) path.throughput *= transmittance(path.media, hit.distance);

    const SurfacePoint point = locate<F>(job_.geometry, path.ray, hit);
    const Material& material = job_.appearance.materials[point.material];
    const bool from_front = dot(path.ray.direction, point.normal) < 0;
    if (has(F, feature::area_lights) && !is_black(material.emission.value)) {
      gather(path, material.emitted(reader(point.attributes), from_front),
             job_.lights.template pdf<F>(path.ray.origin, point));
    }
    if (path.depth < job_.frame.max_depth) scatter(path, point, material, from_front);
  }

 private:
  static constexpr bool has_solids = has(F, feature::solids);
  static constexpr uint32_t first_roulette_depth = 3;

  /// A surface point as one path meets it: both `normal` and the frame face where it came from.
  struct Vertex {
    Vec3 position;
    Vec3 normal;
    float margin;
    Frame frame;
    Boundary boundary;

    /// Where a ray in a direction of the shading frame starts. The side is that of the event: if
    /// the shading normal sends a reflection into the surface, it scatters again and is not lost.
    LAMBENT_PORTABLE Vec3 origin(Vec3 local) const {
      return position + normal * (local.z < 0 ? -margin : margin);
    }
  };

  /// Where a shadow ray goes, in the shading frame. The density is zero if there is none.
  struct Aim {
    Vec3 direction{};
    float pdf = 0;
  };

  LAMBENT_PORTABLE TextureReader<F> reader(const SurfaceAttributes& attributes) const {
    return job_.appearance.template reader<F>(attributes);
  }

  LAMBENT_PORTABLE Rgb transmittance(MediumStack media, float distance) const {
    if (media.current() == vacuum) return Rgb::all(1);
    return kernel::transmittance(job_.appearance.media[media.current()], distance);
  }

  static LAMBENT_PORTABLE Rgb importance(const Path& path) {
    return has_solids ? path.throughput * path.radiance_scale : path.throughput;
  }

  /// Adds light that the path ran into, and that a shadow ray finds with density `light_pdf`.
  static LAMBENT_PORTABLE void gather(Path& path, Rgb radiance, float light_pdf) {
    const float weight = path.pdf == infinity ? 1 : mis_weight(path.pdf, light_pdf);
    path.radiance += importance(path) * radiance * weight;
  }

  /// Alpha is decided by a hash of the ray and the face, so the order of traversal cannot show.
  LAMBENT_PORTABLE bool is_present(const Path& path, const Hit& hit, PrimitiveTag tag) const {
    const Geometry& geometry = job_.geometry;
    const Face face = geometry.faces[tag.id()];
    SurfaceAttributes attributes;
    uint32_t surface = tag.id();
    if (is_sphere<F>(tag.kind())) {
      const Ray& ray = path.next_ray();
      const Vec3 normal = normalize(ray.at(hit.distance) - geometry.primitives[hit.primitive].a());
      attributes = sphere_attributes<F>(normal);
      if (dot(normal, ray.direction) > 0) surface += PrimitiveTag::id_limit;
    } else {
      attributes = triangle_attributes<F>(geometry, face, hit.barycentric);
    }
    const Material& material = job_.appearance.materials[geometry.shapes[face.shape].material];
    const float coverage = material.coverage(reader(attributes));
    if (coverage <= 0 || coverage >= 1) return coverage > 0;
    const uint32_t ray_key = hash(hash(~path.sample.key, path.sample.index), path.rays);
    return to_unit_float(hash(hash(ray_key, hit.instance), surface)) < coverage;
  }

  LAMBENT_PORTABLE Vertex meet(const Path& path, const SurfacePoint& point,
                               const Material& material, bool from_front) const {
    const float side = from_front ? 1 : -1;
    const Vec3 normal = point.normal * side;
    Vec3 shading_normal = point.shading_normal * side;
    if (has(F, feature::triangles) && !material.surface.is_diffuse<F>()) {
      shading_normal = keep_reflection_above(shading_normal, normal, -path.ray.direction);
    }
    Vertex vertex{point.position, normal, point.margin, Frame::around(shading_normal), {}};
    if constexpr (has_solids) {
      vertex.boundary =
          Boundary::of(job_.appearance.media, path.media, material.interior, from_front);
    }
    return vertex;
  }

  LAMBENT_PORTABLE void scatter(Path& path, const SurfacePoint& point, const Material& material,
                                bool from_front) const {
    const Vertex vertex = meet(path, point, material, from_front);
    const Aim light = aim_shadow_ray(path, vertex);

    Vec3 view = vertex.frame.to_local(-path.ray.direction);
    view.z = max(view.z, 1e-6f);
    const TextureReader<F> read = reader(point.attributes);
    const ShadingContext<F> context{read, job_.appearance.tables[0], view, read(material.color),
                                    vertex.boundary.relative_ior};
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
    if constexpr (!has(F, feature::area_lights | feature::environment_light)) return {};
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
      // A ray that reaches the environment was in no solid, whatever open mesh it came through.
      if (!endless) {
        radiance *=
            transmittance(transmitted ? vertex.boundary.beyond : path.media, light.distance);
      }
    }
    const Vec3 origin = vertex.origin(local);
    path.shadow_ray = {origin, endless ? light.direction : light.target - origin};
    path.shadow_ray_is_endless = endless;
    path.shadow_radiance = radiance;
    return {local, light.pdf};
  }

  static LAMBENT_PORTABLE void weigh_shadow_ray(Path& path, const Aim& light,
                                                const BsdfValue& bsdf) {
    path.shadow_radiance *= bsdf.value * (mis_weight(light.pdf, bsdf.pdf) / light.pdf);
    path.has_shadow_ray = !is_black(bsdf.value);
  }

  static LAMBENT_PORTABLE void bounce(Path& path, const Vertex& vertex, const BsdfSample& sample,
                                      float u_roulette) {
    const Rgb throughput = path.throughput * sample.weight;
    const float survival =
        path.depth < first_roulette_depth ? 1 : min(max_component(throughput), 1.0f);
    if (is_black(throughput) || u_roulette >= survival) return;

    path.throughput = throughput / survival;
    path.pdf = sample.pdf;
    path.ray = {vertex.origin(sample.direction),
                normalize(vertex.frame.to_world(sample.direction))};
    path.continues = true;
    if (has_solids && sample.direction.z < 0) {
      path.radiance_scale /= square(vertex.boundary.relative_ior);
      path.media = vertex.boundary.beyond;
    }
  }

  const Job<Streams>& job_;
};

}  // namespace lambent::kernel
