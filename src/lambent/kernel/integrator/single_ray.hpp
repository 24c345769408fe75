// One ray from start to end, for the small kernels that run beside the path tracer, and for the
// host.
#pragma once

#include "lambent/kernel/bvh/contact.hpp"
#include "lambent/kernel/bvh/traversal.hpp"

namespace lambent::kernel {

/// Every shape and every kind of surface. It leaves out lights, and what happens within media.
inline constexpr Features any_surface =
    (feature::all | feature::motion) &
    ~(feature::any_light | feature::light_tree | feature::volumes | feature::cutaway);

/// The filter is asked about every face that the ray crosses.
template <Features F = any_surface, class Filter>
LAMBENT_PORTABLE ClosestHit<F | feature::filter_all> traverse(const Geometry& geometry,
                                                              const Ray& ray, const RayQuery& query,
                                                              CandidateStorage& candidates,
                                                              const Filter& filter,
                                                              float time = mid_shutter) {
  Traversal<F | feature::filter_all> traversal;
  TraversalStack<F | feature::filter_all> stack;
  traversal.begin(ray, query, stack);
  traversal.resume(geometry, ray, time);
  while (!traversal.finished()) traversal.advance(geometry, stack, candidates, filter);
  return traversal.nearest();
}

/// Of a contact's faces, the first that the ray meets, if any.
template <Features F>
LAMBENT_COLD Hit first_face(const Geometry& geometry, Ray ray, Candidates candidates, Hit hit,
                            Vec3& far_side) {
  const ContactFinder<F> finder(geometry, ray, candidates, hit, Role::met);
  const Contact contact = finder.gather(0, finder.find(Role::met));
  far_side = contact.far_side();
  const uint32_t met = finder.find(Role::met);
  return met < contact.end ? finder.candidates()[met].hit : Hit::none();
}

/// What a camera or bounce ray meets at the frame's own moment, for a caller that has no path. The
/// ray's origin moves past any contact in which it meets nothing.
template <class Filter>
LAMBENT_PORTABLE Hit first_hit(const Geometry& geometry, Ray& ray, RayKind kind,
                               const Filter& filter) {
  constexpr uint32_t most_contacts = 1 << 10;
  CandidateStorage candidates;
  for (uint32_t i = 0; i < most_contacts; ++i) {
    const auto nearest = traverse(geometry, ray, {kind}, candidates, filter);
    if (!nearest.hit().found() || !nearest.has_candidates(candidates)) return nearest.hit();
    Vec3 far_side;
    const Hit hit = first_face<shapes_of(any_surface)>(
        geometry, ray, {candidates, nearest.candidate_count()}, nearest.hit(), far_side);
    if (hit.found()) return hit;
    ray.origin = far_side;
  }
  return Hit::none();
}

}  // namespace lambent::kernel
