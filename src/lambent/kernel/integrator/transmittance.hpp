// How much light a shadow ray brings through panes, fog and faces with alpha.
#pragma once

#include "lambent/kernel/integrator/arrival.hpp"

namespace lambent::kernel {

/// Dims the path's shadow ray by the medium between two distances.
template <Features F>
LAMBENT_PORTABLE void cross_medium(const SceneView& scene, Path<F>& path, float from, float to) {
  if constexpr (has(F, feature::volumes)) {
    // A ray that reaches the environment was in no medium, whatever open mesh it came through.
    if (to == infinity) return;
    const Medium& medium = scene.appearance.media[path.shadow_media.current()];
    path.shadow.radiance *= transmittance(medium, (to - from) * length(path.shadow.ray.direction));
  }
}

/// Takes the path's shadow ray from contact to contact, and through the fog between them.
template <Features F>
LAMBENT_COLD bool walk_shadow_ray(const SceneView& scene, Path<F>& path, Candidates candidates,
                                  Hit target) {
  ShadowRay& shadow = path.shadow;
  const ContactFinder<shapes_of(F)> finder(scene.geometry, shadow.ray, candidates, target,
                                           Role::target, path.time);
  const Candidates& faces = finder.candidates();
  // A ray that has slipped past its target's edge cannot tell what is in front of the target there.
  const float clear_until = shadow.clear_until();
  const float end = finder.find(Role::target) == no_index ? clear_until : infinity;
  const bool is_incomplete = finder.horizon() < clear_until;

  Contact last{.distance = 0};
  LAMBENT_KEEP_LOOP
  while (last.end < faces.size && faces[last.end].depth < end) {
    if (is_incomplete && last.end > 0 && faces[last.end].depth >= finder.horizon()) break;
    cross_medium<F>(scene, path, last.distance, faces[last.end].depth);
    last = finder.gather(last.end, last.end);
    LAMBENT_KEEP_LOOP
    for (uint32_t i = last.first; i < last.end; ++i) {
      if (faces[i].role == Role::target) return true;
      if (faces[i].role == Role::culled) continue;
      shadow.radiance *= faces[i].role == Role::passed ? faces[i].transmittance : Rgb{};
      if (is_black(shadow.radiance)) return true;
    }
    if constexpr (has(F, feature::volumes)) {
      path.shadow_media = cross_bounds(scene.appearance, finder, last, path.shadow_media);
    }
  }
  if (is_incomplete && last.end > 0) {
    shadow.start_again(last.distance, last.far_side());
    return false;
  }
  cross_medium<F>(scene, path, last.distance, shadow.length());
  return true;
}

/// Leaves in the path's shadow ray the radiance that gets through, given a traversal that found no
/// blocker. If there were too many faces to collect, it moves the ray's origin past those that
/// there were, and returns false: the ray must be traced again.
template <Features F, Features Traversed>
LAMBENT_PORTABLE bool attenuate_shadow_ray(const SceneView& scene, Path<F>& path,
                                           const ClosestHit<Traversed>& nearest,
                                           CandidateStorage& storage) {
  if (LAMBENT_SELDOM(nearest.candidate_count() > 0)) {
    // One sheet that is well clear of the target, such as a window, is in contact with nothing.
    const Candidate& first = storage[0];
    if (!has(F, feature::volumes) && nearest.candidate_count() == 1 && first.role == Role::passed &&
        2 * first.hit.distance - first.depth < path.shadow.clear_until()) {
      path.shadow.radiance *= first.transmittance;
      return true;
    }
    return walk_shadow_ray<F>(scene, path, {storage, nearest.candidate_count()}, nearest.hit());
  }
  cross_medium<F>(scene, path, 0, path.shadow.length());
  return true;
}

}  // namespace lambent::kernel
