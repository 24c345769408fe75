// What a camera or bounce ray has arrived at, where several faces lie in one place.
#pragma once

#include "lambent/kernel/bvh/contact.hpp"
#include "lambent/kernel/integrator/job.hpp"
#include "lambent/kernel/integrator/path.hpp"

namespace lambent::kernel {

/// The media beyond a contact. Its bounds are one interface, so a ray goes from one solid straight
/// into the next. Of those that it enters together, the smallest is the innermost.
template <class Finder, class Media>
LAMBENT_PORTABLE Media cross_bounds(const Appearance& appearance, const Finder& finder,
                                    const Contact& contact, Media media) {
  const Candidates& faces = finder.candidates();
  const auto interior_of = [&](const Candidate& face) -> uint32_t {
    const bool is_crossed = face.is_fog() ? face.counts() : face.role == Role::met;
    if (!is_crossed || !face.is(Traits::bounds_medium)) return vacuum;
    return appearance.materials[finder.material_of(face)].interior;
  };
  const Media around = media;
  uint32_t entered = 0;  // A bit for each face.
  LAMBENT_KEEP_LOOP
  for (uint32_t i = contact.first; i < contact.end; ++i) {
    const uint32_t interior = interior_of(faces[i]);
    if (interior == vacuum) continue;
    // A solid whose faces are all doubled shows its front on the way out too.
    if (faces[i].from_front && (!faces[i].is(Traits::twin) || around.leaving(interior) == around)) {
      entered |= 1U << i;
    } else {
      media = media.leaving(interior);
    }
  }
  LAMBENT_KEEP_LOOP
  while (entered != 0) {
    uint32_t largest = highest_bit(entered);
    LAMBENT_KEEP_LOOP
    for (uint32_t i = contact.first; i < contact.end; ++i) {
      if ((entered >> i & 1) != 0 && faces[i].patch.bits > faces[largest].patch.bits) largest = i;
    }
    media = media.entering(interior_of(faces[largest]));
    entered ^= 1U << largest;
  }
  return media;
}

/// Gives the path the face that its ray meets, from the traversal's hit and candidates.
template <Features F>
LAMBENT_COLD void arrive_at_contact(const SceneView& scene, PlainPath<F>& path,
                                    CandidateStorage& storage, uint32_t count) {
  Arrival<F>& arrival = path.arrival;
  const ContactFinder<shapes_of(F)> finder(scene.geometry, path.ray, {storage, count}, arrival.hit,
                                           Role::met, path.time);
  const Candidates& faces = finder.candidates();
  const uint32_t nearest = finder.find(Role::met);
  if (nearest == no_index) return;
  arrival.hit = faces[nearest].hit;
  const Contact contact = finder.gather(0, nearest);

  if (has(F, feature::cutaway) && path.still_culls) {
    LAMBENT_KEEP_LOOP
    for (uint32_t i = contact.end; i < faces.size && faces[i].depth < contact.distance; ++i) {
      if (faces[i].role == Role::culled && faces[i].is(Traits::single_sided))
        path.is_cut_away = true;
    }
  }
  if (contact.size() == 1) return;

  const auto key_of = [&](uint32_t i) { return face_key(faces[i].face, faces[i].hit.instance); };
  uint32_t met = no_index;
  bool covers_others = false;
  LAMBENT_KEEP_LOOP
  for (uint32_t i = contact.first; i < contact.end; ++i) {
    if (key_of(i) == path.passed_face) {
      met = no_index;
      covers_others = false;
    } else if (met == no_index) {
      if (faces[i].role == Role::met) met = i;
    } else if (faces[i].counts() && !faces[i].is_fog()) {
      covers_others = !faces[met].is(Traits::bounds_medium);
    }
  }
  if (met != no_index) arrival.hit = faces[met].hit;
  arrival.clearance = contact.clearance;
  arrival.goes_on = met == no_index;
  arrival.covering_face = covers_others ? key_of(met) : 0;
  if constexpr (has(F, feature::solids)) {
    arrival.beyond =
        covers_others ? path.media : cross_bounds(scene.appearance, finder, contact, path.media);
  }
}

/// Sets the path's `arrival` from its ray's finished traversal.
template <Features F, Features Traversed>
LAMBENT_PORTABLE void arrive(const SceneView& scene, PlainPath<F>& path,
                             const ClosestHit<Traversed>& nearest, CandidateStorage& storage) {
  path.arrival.hit = nearest.hit();
  path.arrival.clearance = 0;
  if (LAMBENT_SELDOM(nearest.candidate_count() > 0) && nearest.hit().found() &&
      nearest.has_candidates(storage)) {
    arrive_at_contact<F>(scene, path, storage, nearest.candidate_count());
  }
}

}  // namespace lambent::kernel
