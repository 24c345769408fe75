// The values of AOVs, and adding them to the film. The megakernel only records where each camera
// ray has hit. All else happens here, after it, so that it needs no code for any AOV.
#pragma once

#include "lambent/kernel/integrator/job.hpp"
#include "lambent/kernel/integrator/presence.hpp"
#include "lambent/kernel/integrator/single_ray.hpp"

namespace lambent::kernel {

/// A surface as one ray sees it.
struct SeenSurface {
  static constexpr Features features = any_surface;

  const Appearance& appearance;
  SurfacePoint point;
  Vec3 direction;  ///< Of the ray.
  Hit hit;

  LAMBENT_PORTABLE SeenSurface(const SceneView& scene, const Ray& ray, const Hit& met, float time)
      : appearance(scene.appearance),
        point(surface_point_at<features>(scene.geometry, ray, met, time)),
        direction(ray.direction),
        hit(met) {}

  LAMBENT_PORTABLE const Material& material() const { return appearance.materials[point.material]; }
  LAMBENT_PORTABLE TextureReader<features> reader() const {
    return appearance.reader<features>(point.attributes);
  }
  LAMBENT_PORTABLE Rgb color() const { return material().color_at(reader()); }
  LAMBENT_PORTABLE Rgb emission() const {
    const float cosine = dot(direction, point.normal);
    return material().emitted(reader(), cosine < 0, cosine);
  }
  /// As glTF would describe it, without any layers.
  LAMBENT_PORTABLE Vec2 metallic_and_roughness() const {
    const TextureReader<features> read = reader();
    return material().surface.visit<features>([&]<class Kind>(const Kind& surface) -> Vec2 {
      if constexpr (std::is_same_v<Kind, Layered>) {
        return {read(surface.base.metallic), read(surface.base.roughness)};
      } else if constexpr (std::is_same_v<Kind, MetallicRoughness>) {
        return {read(surface.metallic), read(surface.roughness)};
      } else if constexpr (requires { surface.roughness; }) {
        return {std::is_same_v<Kind, Conductor> ? 1.0f : 0.0f, read(surface.roughness)};
      } else {
        return {0, 1};
      }
    });
  }
  /// After the normal map, and on the side that the ray comes from.
  LAMBENT_PORTABLE Vec3 normal() const {
    // Without glossy materials, a vertex does not bend its normal to keep reflections above it.
    constexpr Features matte = feature::triangles | feature::textures | feature::surface_detail;
    const auto read = appearance.reader<matte>(point.attributes);
    return Vertex<matte>::at(point, material(), read, -direction).frame.z;
  }
};

/// In pixels, of what lies at `offset` from the camera and moves by `shift`. For the background
/// both the shift and the camera's own are nothing beside the distance. What ends up behind the
/// camera has no flow, since that is not finite.
LAMBENT_PORTABLE Vec3 flow_of(Aov aov, const ViewSetup& view, Vec3 offset, Vec3 shift,
                              bool is_background) {
  const Camera& now = view.camera;
  const Camera then = view.motion.has_neighbours
                          ? now.posed(view.motion.neighbours[aov == Aov::flow ? 0 : 1])
                          : now;
  if (is_background && now.orthographic) return {};
  if (!is_background) shift = shift - (then.position - now.position);
  if (!view.motion.has_neighbours && shift == Vec3{}) return {};
  const Vec2 flow = then.project(offset + shift) - now.project(offset);
  return {flow.x, flow.y};
}

LAMBENT_PORTABLE Vec3 displacement_of(Aov aov, const Geometry& geometry, const SeenSurface& seen) {
  if (geometry.displacements.empty()) return {};
  const Displacement& object = geometry.displacements[seen.point.object][aov == Aov::flow ? 0 : 1];
  if (object.first_vertex == no_index) return object.by_position(seen.point.position);
  const Face face = geometry.faces[geometry.primitives[seen.hit.primitive].tag().id()];
  return interpolate(geometry.vertex_displacements, object.first_vertex, face,
                     seen.hit.barycentric);
}

/// Channels that the AOV lacks are 0.
template <RandomStreams Streams>
LAMBENT_PORTABLE Vec3 aov_value(Aov aov, const SeenSurface& seen, const Job<Streams>& job,
                                const ViewSetup& view) {
  const Camera& camera = view.camera;
  const SurfacePoint& point = seen.point;
  switch (aov) {
    case Aov::albedo: return min(seen.color(), Rgb::all(1));
    case Aov::normal: return to_world_with(job.frame.world_up, seen.normal());
    case Aov::depth: return {camera.depth_of(point.position)};
    case Aov::position:
      return to_world_with(job.frame.world_up,
                           to_float(to_double(point.position) + job.frame.origin));
    case Aov::uv: return {point.attributes.uv.x, point.attributes.uv.y};
    case Aov::object_id: return {static_cast<float>(job.object_ids[point.object])};
    case Aov::material_id: return {static_cast<float>(point.material + 1)};
    case Aov::metallic: return {seen.metallic_and_roughness().x};
    case Aov::roughness: return {seen.metallic_and_roughness().y};
    case Aov::emission: return seen.emission();
    case Aov::camera_normal: return camera.frame.to_local(seen.normal());
    case Aov::flow:
    case Aov::backward_flow:
      return flow_of(aov, view, point.position - camera.position,
                     displacement_of(aov, job.geometry, seen), false);
    case Aov::variance:
    case Aov::samples: break;  // `Output::value_at` has these.
  }
  return {};
}

template <RandomStreams Streams>
LAMBENT_PORTABLE void add_aovs(const AovPlanes& planes, const SeenSurface& seen,
                               const Job<Streams>& job, const Film& film, uint32_t pixel) {
  LAMBENT_KEEP_LOOP
  for (uint32_t i = 0; i < planes.count; ++i) {
    const Vec3 value = aov_value(planes.aovs[i], seen, job, job.view_of(pixel));
    if (is_finite(value)) film.at(planes.first + i, pixel).sum += to_double(value);
  }
}

/// Adds one pixel's camera hits to the averaged AOVs, in sample order. The colour must have these
/// samples already, since it decides where adaptive sampling stops.
template <RandomStreams Streams>
LAMBENT_PORTABLE void accumulate_aovs(const Job<Streams>& job, const Items& items, uint32_t slot,
                                      ConstSpan<SampleResult> results, ConstSpan<CameraHit> hits,
                                      const Film& film) {
  const Batch& batch = items.batch;
  const uint32_t pixel = items.pixel_at(slot);
  set_current_sample({pixel, batch.first_sample});
  const uint32_t end = film.count_aov_samples(pixel, batch.first_sample + batch.sample_count);
  const FilmPixel color = film.at(color_plane, pixel);
  const bool is_background = color.covered == 0 && color.count >= end;
  const AovPlanes& planes = film.setup.averaged;
  for (uint32_t sample = batch.first_sample; sample < end && !is_background; ++sample) {
    const uint32_t item = batch.item_of(slot, sample);
    if (results[item].has_camera_hit == 0) continue;
    const CameraHit recorded = hits[item];
    const SampleId id = job.sampler.identify(pixel, sample);
    const float time = job.time_of(id);
    const Ray ray{recorded.origin, job.camera_ray(id, time).direction};
    add_aovs(planes, {job, ray, recorded.hit, time}, job, film, pixel);
  }
}

/// Fills one pixel's other AOVs, from a ray through the middle of the lens and of the pixel.
template <RandomStreams Streams>
LAMBENT_PORTABLE void trace_centre_ray(const Job<Streams>& job, uint32_t pixel, const Film& film) {
  set_current_sample({pixel, 0});
  const Camera pinhole = job.camera_of(pixel).as_pinhole();
  const auto [x, y] = job.frame.coordinates_of(pixel);
  const Ray centre = pinhole.ray(x, y, {0.5f, 0.5f}, {});

  // The first ray skips surfaces that are under half opaque. So that whatever is visible has depth
  // and ids, a second ray, which any opacity stops, follows one that has found nothing but those.
  Ray ray = centre;
  bool skipped_a_surface = false;
  const auto trace = [&](float least_opacity) {
    const auto filter = [&](const Hit& crossed, PrimitiveTag tag, Traits traits) {
      const float opacity =
          coverage_at<any_surface>(job, ray, crossed, tag, traits, mid_shutter).opacity;
      if (traits.is_fog() || !(opacity > 0)) return Presence{Role::ignored};
      skipped_a_surface |= opacity < least_opacity;
      return Presence{opacity < least_opacity ? Role::passed : Role::met, opacity};
    };
    ray = centre;
    const Hit hit = first_hit(job.geometry, ray, RayKind::camera, filter);
    return pinhole.clips(ray, hit) ? Hit::none() : hit;
  };
  Hit hit = trace(0.5f);
  if (!hit.found() && skipped_a_surface) hit = trace(0);

  const AovPlanes& planes = film.setup.centred;
  if (hit.found()) add_aovs(planes, {job, ray, hit, mid_shutter}, job, film, pixel);
  for (uint32_t i = 0; i < planes.count; ++i) {
    const Aov aov = planes.aovs[i];
    const bool is_flow = aov == Aov::flow || aov == Aov::backward_flow;
    if (!hit.found() && is_flow) {
      const Vec3 flow = flow_of(aov, job.view_of(pixel), centre.direction, {}, true);
      if (is_finite(flow)) film.at(planes.first + i, pixel).sum = to_double(flow);
    }
    if (hit.found() || is_flow) film.at(planes.first + i, pixel).count = 1;
  }
}

}  // namespace lambent::kernel
