// Whether a face is there for a ray: what the traversals of a path ask about alpha, panes, fog and
// the cutaway.
#pragma once

#include "lambent/kernel/bvh/candidates.hpp"
#include "lambent/kernel/integrator/job.hpp"
#include "lambent/kernel/integrator/path.hpp"
#include "lambent/kernel/integrator/vertex.hpp"

namespace lambent::kernel {

struct Coverage {
  float opacity;
  uint32_t surface;  ///< The face, or one of the two places where a ray crosses a sphere.
};

template <Features F>
LAMBENT_PORTABLE Coverage coverage_at(const SceneView& scene, const Ray& ray, const Hit& hit,
                                      PrimitiveTag tag, Traits traits, float time) {
  if (!has(F, feature::alpha) || !traits.is(Traits::has_alpha)) return {1, tag.id()};
  const Geometry& geometry = scene.geometry;
  const Face face = geometry.faces[tag.id()];
  SurfaceAttributes attributes;
  uint32_t surface = tag.id();
  if (is_sphere<F>(tag.kind())) {
    const Ray local = local_ray<F>(geometry, ray, hit, time);
    const Vec3 normal =
        normalize(local.at(hit.distance) - primitive_at<F>(geometry, hit.primitive, time).a());
    attributes = sphere_attributes<F>(geometry, face, normal);
    if (dot(normal, local.direction) > 0) surface += PrimitiveTag::id_limit;
  } else {
    attributes = triangle_attributes<F>(geometry, face, hit.barycentric);
  }
  const Material& material = scene.appearance.materials[geometry.shapes[face.shape].material];
  return {min(material.coverage(scene.appearance.reader<F>(attributes)), 1.0f), surface};
}

/// The share of light that goes straight through a pane, along a ray that has that hit.
template <Features F>
LAMBENT_COLD Rgb pane_transmittance(const SceneView& scene, const Ray& ray, const Hit& hit,
                                    OnlyWith<F, feature::motion, float> time) {
  const SurfacePoint point = surface_point_at<F>(scene.geometry, ray, hit, time);
  const Material& material = scene.appearance.materials[point.material];
  const TextureReader<F> read = scene.appearance.reader<F>(point.attributes);
  const Vec3 view = -normalize(ray.direction);
  const Vertex<F> vertex = Vertex<F>::at(point, material, read, view);
  const ShadingContext<F> context = vertex.context(scene.appearance, material, read, view);
  return material.surface.visit<F>([&](const auto& surface) {
    if constexpr (requires { surface.at(context).straight_through(); }) {
      return surface.at(context).straight_through();
    } else {
      return Rgb{};
    }
  });
}

/// Solids stay, because a path that is in one must leave it.
LAMBENT_PORTABLE bool can_be_cut_away(uint32_t flags) {
  return (flags & (Traits::single_sided | Traits::bounds_medium)) == Traits::single_sided;
}

/// Whether a ray has come to the front of a face that the camera sees from behind.
///
/// A camera outside a room of single-sided walls looks through the near ones, and with the cutaway
/// setting so does the rest of its path, which would otherwise be shut in. A closed object still
/// casts its shadow, because a ray that gets into it meets the back of a face.
template <Features F>
LAMBENT_COLD bool is_cut_away(const Geometry& geometry, const Camera& camera, Ray ray, Hit hit,
                              OnlyWith<F, feature::motion, float> time) {
  const SurfacePoint point = surface_point_at<F>(geometry, ray, hit, time);
  return dot(point.normal, ray.direction) < 0 && camera.is_behind(point.position, point.normal);
}

/// A shadow ray takes a face's opacity as it is. For any other ray it is a probability, and a hash
/// of the ray and the face decides, so that the order of traversal cannot show.
template <Features F>
LAMBENT_PORTABLE Presence presence_for(const SceneView& scene, const Camera& camera,
                                       const PlainPath<F>& path, const Hit& hit, PrimitiveTag tag,
                                       Traits traits) {
  const Ray& ray = path.next_ray();
  if (has(F, feature::cutaway) && path.is_cut_away && can_be_cut_away(traits.flags()) &&
      is_cut_away<shapes_of(F)>(scene.geometry, camera, ray, hit, path.time)) {
    return {Role::ignored};
  }
  const auto [opacity, surface] = coverage_at<F>(scene, ray, hit, tag, traits, path.time);
  if (!(opacity > 0)) return {Role::ignored};
  if (path.is_shadow_ray_next() && (opacity < 1 || traits.is(Traits::passes_light))) {
    Rgb through = Rgb::all(traits.is_fog() ? 1 : 0);
    if (has(F, feature::panes) && LAMBENT_SELDOM(traits.is_pane()))
      through = pane_transmittance<F>(scene, ray, hit, path.time);
    return {Role::passed, opacity, Rgb::all(1 - opacity) + through * opacity};
  }
  if (opacity == 1) return {};
  const bool is_met = to_unit_float(hash(hash(path.ray_key(), hit.instance), surface)) < opacity;
  return {is_met ? Role::met : Role::passed, opacity};
}

}  // namespace lambent::kernel
