#pragma once

#include "lambent/kernel/job.hpp"
#include "lambent/kernel/path.hpp"

namespace lambent::kernel {

struct Coverage {
  float chance;      ///< That a ray finds a surface with alpha there.
  uint32_t surface;  ///< The face, or one of the two places where a ray crosses a sphere.
};

template <Features F>
LAMBENT_PORTABLE Coverage coverage_at(const SceneView& scene, const Ray& ray, const Hit& hit,
                                      PrimitiveTag tag) {
  const Geometry& geometry = scene.geometry;
  const Face face = geometry.faces[tag.id()];
  SurfaceAttributes attributes;
  uint32_t surface = tag.id();
  if (is_sphere<F>(tag.kind())) {
    const Vec3 normal = normalize(ray.at(hit.distance) - geometry.primitives[hit.primitive].a());
    attributes = sphere_attributes<F>(normal);
    if (dot(normal, ray.direction) > 0) surface += PrimitiveTag::id_limit;
  } else {
    attributes = triangle_attributes<F>(geometry, face, hit.barycentric);
  }
  const Material& material = scene.appearance.materials[geometry.shapes[face.shape].material];
  return {material.coverage(scene.appearance.reader<F>(attributes)), surface};
}

/// Whether it is there for the path's present ray. A hash of the ray and the face decides, so the
/// order of traversal cannot show.
template <Features F>
LAMBENT_PORTABLE bool is_present(const SceneView& scene, const PlainPath& path, const Hit& hit,
                                 PrimitiveTag tag) {
  const auto [chance, surface] = coverage_at<F>(scene, path.next_ray(), hit, tag);
  if (chance <= 0 || chance >= 1) return chance > 0;
  const uint32_t ray_key = hash(hash(~path.sample.key, path.sample.index), path.rays);
  return to_unit_float(hash(hash(ray_key, hit.instance), surface)) < chance;
}

}  // namespace lambent::kernel
