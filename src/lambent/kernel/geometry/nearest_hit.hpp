// Which crossings count as a ray's hit.
#pragma once

#include "lambent/kernel/features.hpp"
#include "lambent/kernel/geometry/geometry.hpp"
#include "lambent/kernel/geometry/sphere.hpp"
#include "lambent/kernel/geometry/triangle.hpp"

namespace lambent::kernel {

/// A view of what a ray has found so far. The order in which it is shown the primitives decides
/// nothing but which of several blockers stops a shadow ray, and whether one that coincides with
/// the bounds of fog does.
template <Features F>
struct NearestHit {
  Hit& hit;
  RayKind kind;
  uint32_t instance;  ///< That the ray is in now.

  /// Tests a triangle or a sphere. `is_present(hit, tag)` decides for those with alpha, and
  /// `stop()` is called if there is no need to look further.
  template <class AlphaTest, class Stop>
  LAMBENT_PORTABLE void test(const Geometry& geometry, const ShearedRay& ray, uint32_t index,
                             const Primitive& rotated, AlphaTest& is_present, const Stop& stop) {
    const PrimitiveTag tag = rotated.tag();
    if (is_sphere<F>(tag.kind())) {
      const Chord chord = cross_sphere(ray, rotated);
      if (!offer(geometry, chord.entry, index, tag, is_present, stop)) {
        offer(geometry, chord.exit, index, tag, is_present, stop);
      }
    } else {
      offer(geometry, cross_triangle(ray, rotated), index, tag, is_present, stop);
    }
  }

 private:
  /// Makes the crossing the hit if it counts and is the nearest yet, and says whether it did.
  template <class AlphaTest, class Stop>
  LAMBENT_PORTABLE bool offer(const Geometry& geometry, const Crossing& crossing,
                              uint32_t primitive, PrimitiveTag tag, AlphaTest& is_present,
                              const Stop& stop) {
    if (!(crossing.distance > 0 && crossing.distance <= hit.distance)) return false;
    if (crossing.distance == hit.distance && !wins_tie(geometry, tag)) return false;
    if (kind == RayKind::camera && !crossing.from_front && tag.is(PrimitiveTag::single_sided)) {
      return false;
    }
    const Hit candidate{crossing.distance, crossing.barycentric, primitive, instance};
    if constexpr (has(F, feature::alpha | feature::filter_all)) {
      const bool must_ask = has(F, feature::filter_all) || tag.is(PrimitiveTag::has_alpha);
      if (must_ask && !is_present(candidate, tag)) return false;
    }
    hit = candidate;
    const bool blocks = !(has(F, feature::volumes) && tag.is(PrimitiveTag::bounds_volume));
    if (kind == RayKind::shadow && blocks) stop();
    return true;
  }

  // At equal distance the lowest instance and then the lowest face wins, whichever came first.
  LAMBENT_PORTABLE bool wins_tie(const Geometry& geometry, PrimitiveTag tag) const {
    if (!hit.found()) return false;
    if (has(F, feature::instances) && instance != hit.instance) return instance < hit.instance;
    return tag.id() < geometry.primitives[hit.primitive].tag().id();
  }
};

}  // namespace lambent::kernel
