// Which crossings a ray keeps.
#pragma once

#include "lambent/kernel/features.hpp"
#include "lambent/kernel/geometry/candidates.hpp"
#include "lambent/kernel/geometry/sphere.hpp"
#include "lambent/kernel/geometry/triangle.hpp"

namespace lambent::kernel {

/// What a ray has found so far.
///
/// Rounding leaves each crossing anywhere in an interval of the ray. The hit is the face whose
/// interval ends first, and the search ends where that interval does. Any other face whose interval
/// reaches back that far may be in the same place, and becomes a candidate. Neither depends on the
/// order in which the primitives come, which decides only which of several blockers stops a shadow
/// ray.
template <Features F>
class NearestHit {
 public:
  NearestHit() = default;
  LAMBENT_PORTABLE explicit NearestHit(const RayQuery& query)
      : hit_(Hit::none(query.clear_until())),
        limit_(query.limit()),
        kind_(static_cast<uint32_t>(query.kind)),
        cutaway_(query.cutaway ? 1 : 0),
        target_(query.target) {}

  /// Nothing beyond this distance matters any more.
  LAMBENT_PORTABLE float limit() const { return limit_; }
  /// Whether an opaque face has ended a shadow ray.
  LAMBENT_PORTABLE bool is_blocked() const { return limit_ == 0; }
  /// For a shadow ray, what blocked it, or else its target if it has crossed that.
  LAMBENT_PORTABLE const Hit& hit() const { return hit_; }

  /// If not, `hit` is all that there is to know.
  LAMBENT_PORTABLE bool has_candidates(const CandidateStorage& storage) const {
    return count_ > 0 && storage[0].depth <= limit_;
  }
  LAMBENT_PORTABLE uint32_t candidate_count() const { return count_; }

  /// Tests a triangle or a sphere of `instance`, whose `tolerance` adds to the primitive's own.
  /// `filter(hit, tag, traits)` gives the `Presence` of a face that may not be simply opaque, and
  /// `stop()` is called if there is no need to look further.
  template <class Filter, class Stop>
  LAMBENT_PORTABLE void test(const Geometry& geometry, const ShearedRay& ray, uint32_t index,
                             const Primitive& rotated, uint32_t instance, float tolerance,
                             CandidateStorage& storage, Filter& filter, const Stop& stop) {
    const auto offer = [&](const Crossing& crossing) {
      if (!(crossing.distance > 0 && crossing.distance - crossing.slack <= limit_)) return;
      const Hit hit{crossing.distance, crossing.barycentric, index, instance};
      const Presence presence = judge(hit, crossing, rotated, filter);
      if (presence.role != Role::ignored) keep(geometry, hit, crossing, presence, storage, stop);
    };
    if (is_sphere<F>(rotated.tag().kind())) {
      const Chord chord = cross_sphere(ray, rotated);
      LAMBENT_KEEP_LOOP
      for (Crossing crossing = chord.entry; crossing.distance <= limit_; crossing = chord.exit) {
        offer(crossing);
        if (!crossing.from_front) break;
      }
    } else {
      offer(cross_triangle(ray, rotated, tolerance));
    }
  }

 private:
  LAMBENT_PORTABLE bool is(RayKind kind) const { return kind_ == static_cast<uint32_t>(kind); }

  /// Whether a shadow ray's crossing may be as far as its target.
  LAMBENT_PORTABLE bool is_at_end(const Crossing& crossing) const {
    return crossing.distance + crossing.slack >= hit_.distance;
  }

  template <class Filter>
  LAMBENT_PORTABLE Presence judge(const Hit& hit, const Crossing& crossing,
                                  const Primitive& primitive, Filter& filter) const {
    const Traits traits = primitive.traits();
    if (!crossing.from_front) {
      if (traits.is(Traits::exact_twin)) return {Role::ignored};
      if (traits.is(Traits::twin | (is(RayKind::camera) ? Traits::single_sided : 0))) {
        return {Role::culled};
      }
    }
    uint32_t doubts = has(F, feature::alpha) ? Traits::has_alpha : 0;
    if (has(F, feature::panes | feature::volumes) && is(RayKind::shadow)) {
      doubts |= Traits::passes_light;
    }
    if (has(F, feature::cutaway) && cutaway_ != 0 && crossing.from_front) {
      doubts |= Traits::single_sided;
    }
    Presence presence;
    if (has(F, feature::filter_all) || traits.is(doubts)) {
      presence = filter(hit, primitive.tag(), traits);
    }
    if (has(F, feature::area_lights) && is(RayKind::shadow) && is_at_end(crossing) &&
        face_key(primitive.tag().id(), hit.instance) == target_) {
      presence.role = Role::target;
    }
    return presence;
  }

  template <class Stop>
  LAMBENT_PORTABLE void keep(const Geometry& geometry, const Hit& hit, const Crossing& crossing,
                             Presence presence, CandidateStorage& storage, const Stop& stop) {
    const auto put_aside = [&](const Hit& aside, float depth, Presence as) {
      count_ = min(add_candidate(geometry, storage, count_, aside, depth, as), most_candidates);
    };
    const float far_end = crossing.distance + crossing.slack;
    bool is_kept = false;
    if (is(RayKind::shadow)) {
      if (presence.role == Role::met && !is_at_end(crossing)) {
        hit_ = hit;
        limit_ = 0;
        return stop();
      }
      is_kept = presence.role == Role::target;
      if (is_kept) hit_ = {hit_.distance, hit.barycentric, hit.primitive, hit.instance};
    } else if (presence.role == Role::met && far_end < limit_) {
      const float old_near_end = 2 * hit_.distance - limit_;
      if (old_near_end <= far_end) put_aside(hit_, old_near_end, {});
      hit_ = hit;
      limit_ = far_end;
      is_kept = true;
    } else if (hit.distance == hit_.distance && hit.instance == hit_.instance) {
      // It is common to find the hit again, in another leaf.
      is_kept = geometry.primitives[hit.primitive].tag().id() ==
                geometry.primitives[hit_.primitive].tag().id();
    }
    // The hit has no room for an opacity.
    if (!is_kept || presence.opacity < 1) {
      put_aside(hit, crossing.distance - crossing.slack, presence);
    }
  }

  Hit hit_{};  ///< For a shadow ray that is not blocked, its distance stays `clear_until`.
  float limit_ = 0;
  // One word, because a GPU holds all of this in registers.
  uint32_t kind_ : 2 = 0;
  uint32_t cutaway_ : 1 = 0;
  uint32_t count_ : 5 = 0;
  uint32_t target_ : face_key_bits = 0;
};

}  // namespace lambent::kernel
