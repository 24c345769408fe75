// One ray from start to end, for the small kernels that run beside the path tracer.
#pragma once

#include "lambent/kernel/geometry/traversal.hpp"

namespace lambent::kernel {

/// Every shape and surface, without lights, layers or fog.
inline constexpr Features any_surface = feature::triangles | feature::spheres | feature::instances |
                                        feature::textures | feature::alpha | feature::conductor |
                                        feature::dielectric | feature::metallic_roughness |
                                        feature::solids | feature::surface_detail;

/// It passes through the bounds of fog. `is_present(hit, tag)` decides for surfaces with alpha.
template <class AlphaTest>
LAMBENT_PORTABLE Hit trace_single_ray(const Geometry& geometry, const Ray& ray, float limit,
                                      RayKind kind, const AlphaTest& is_present) {
  Traversal<any_surface | feature::filter_all> traversal;
  TraversalStack<any_surface | feature::filter_all> stack;
  traversal.begin(ray, limit, kind, stack);
  while (!traversal.finished()) {
    traversal.advance(geometry, stack, [&](const Hit& hit, PrimitiveTag tag) {
      if (tag.is(PrimitiveTag::bounds_volume)) return false;
      return !tag.is(PrimitiveTag::has_alpha) || is_present(hit, tag);
    });
  }
  return traversal.hit();
}

}  // namespace lambent::kernel
