#pragma once

#include "lambent/kernel/job.hpp"
#include "lambent/kernel/path.hpp"

namespace lambent::kernel {

/// The chance that a ray finds a surface with alpha there.
template <Features F>
LAMBENT_PORTABLE float coverage_at(const SceneView& scene, const Ray& ray, const Hit& hit,
                                   PrimitiveTag tag) {
  const Geometry& geometry = scene.geometry;
  const Face face = geometry.faces[tag.id()];
  const SurfaceAttributes attributes =
      is_sphere<F>(tag.kind()) ? sphere_attributes<F>(normalize(
                                     ray.at(hit.distance) - geometry.primitives[hit.primitive].a()))
                               : triangle_attributes<F>(geometry, face, hit.barycentric);
  const Material& material = scene.appearance.materials[geometry.shapes[face.shape].material];
  return material.coverage(scene.appearance.reader<F>(attributes));
}

/// Whether it is there for the path's present ray. A hash of the ray and the face decides, so the
/// order of traversal cannot show.
template <Features F>
LAMBENT_PORTABLE bool is_present(const SceneView& scene, const PlainPath& path, const Hit& hit,
                                 PrimitiveTag tag) {
  const Ray& ray = path.next_ray();
  const float coverage = coverage_at<F>(scene, ray, hit, tag);
  if (coverage <= 0 || coverage >= 1) return coverage > 0;
  uint32_t surface = tag.id();
  if (is_sphere<F>(tag.kind())) {
    const Vec3 centre = scene.geometry.primitives[hit.primitive].a();
    const Vec3 normal = normalize(ray.at(hit.distance) - centre);
    if (dot(normal, ray.direction) > 0) surface += PrimitiveTag::id_limit;
  }
  const uint32_t ray_key = hash(hash(~path.sample.key, path.sample.index), path.rays);
  return to_unit_float(hash(hash(ray_key, hit.instance), surface)) < coverage;
}

}  // namespace lambent::kernel
