// The rule for coincident faces, which would otherwise z-fight.
//
// A contact is the set of faces that a ray intersects at one point, within their tolerances. A
// sheet is a face that encloses no medium, and a patch is a connected part of a mesh. The ray takes
// the faces of a contact in this order:
//
//   1. Sheets that face it, sheets that face away, the bounds of solids, and those of fog.
//   2. Overlays, which are emissive or have alpha, before other faces.
//   3. The smaller patch before the larger.
//   4. By a hash of the patch, and for exact duplicates by the order in the file.
//
// A double-sided overlay on a larger, plain sheet faces the ray if that sheet does. Two faces that
// are one surface count once: a face and its duplicate, or a sheet and a back that lets light
// through.
#pragma once

#include "lambent/kernel/bvh/closest_hit.hpp"
#include "lambent/kernel/shapes/surface_point.hpp"

namespace lambent::kernel {

/// A range of coincident candidates, in contact order. Skip those for which `counts()` is false.
struct Contact {
  uint32_t first = 0, end = 0;
  float distance = infinity;
  Vec3 position{};
  Vec3 normal{};  ///< Towards where the ray came from.
  /// A ray that starts this far from any of the faces is clear of them all.
  float clearance = 0;

  LAMBENT_PORTABLE uint32_t size() const { return end - first; }
  LAMBENT_PORTABLE Vec3 far_side() const { return position - normal * clearance; }
};

/// Sorts the candidates of a finished ray into contacts.
template <Features F>
class ContactFinder {
 public:
  /// Adds `hit`, if it was found, to the candidates with the given role.
  LAMBENT_PORTABLE ContactFinder(const Geometry& geometry, const Ray& ray, Candidates candidates,
                                 const Hit& hit, Role role, float time = mid_shutter)
      : geometry_(geometry), ray_(ray), list_(candidates) {
    if constexpr (has(F, feature::motion)) time_ = time;
    if (list_.size == most_candidates) horizon_ = list_.greatest_depth();
    if (hit.found()) join(hit, role);
    LAMBENT_KEEP_LOOP
    for (uint32_t i = 0; i < list_.size; ++i) measure(list_[i]);
    list_.sort(0, [](const Candidate& a, const Candidate& b) { return a.lies_before(b); });
  }

  LAMBENT_PORTABLE const Candidates& candidates() const { return list_; }
  /// Beyond this distance the list may be incomplete, because it overflowed.
  LAMBENT_PORTABLE float horizon() const { return horizon_; }

  /// The index of the nearest candidate with that role, or `no_index`.
  LAMBENT_PORTABLE uint32_t find(Role role) const {
    LAMBENT_KEEP_LOOP
    for (uint32_t i = 0; i < list_.size; ++i) {
      if (list_[i].role == role) return i;
    }
    return no_index;
  }

  /// Collects the faces that coincide with candidate `member`, among those from `first` on. They
  /// are moved to start at `first`, and the others follow, still nearest first.
  LAMBENT_PORTABLE Contact gather(uint32_t first, uint32_t member) const {
    const Plane own = plane_of(list_[member].hit);
    Contact contact{first, first, list_[member].depth, own.position,
                    list_[member].from_front ? own.normal : -own.normal};
    // A ray cannot tell faces apart that are closer than the rounding of its own length.
    const float blur = 4 * unit_roundoff * std::abs(dot(own.position - ray_.origin, own.normal));
    float backdrop = 0;
    LAMBENT_KEEP_LOOP
    for (uint32_t i = first; i < list_.size; ++i) {
      const Plane other = i == member ? own : plane_of(list_[i].hit);
      const Vec3 offset = other.position - own.position;
      const float gap = max(std::abs(dot(offset, own.normal)), std::abs(dot(offset, other.normal)));
      list_[i].is_in_contact =
          i == member || (gap <= own.tolerance + other.tolerance + blur &&
                          std::abs(dot(own.normal, other.normal)) > least_cosine);
      if (!list_[i].is_in_contact) continue;
      contact.clearance = max(contact.clearance, 2 * gap + other.margin);
      ++contact.end;
      const Candidate& face = list_[i];
      if (face.from_front && !face.is_overlay() && !face.is(Traits::passes_light)) {
        backdrop = max(backdrop, face.patch.area());
      }
    }
    turn_overlays(first, backdrop);
    list_.sort(first, [](const Candidate& a, const Candidate& b) {
      return a.is_in_contact && (!b.is_in_contact || comes_first(a, b));
    });
    merge_surfaces(contact);
    return contact;
  }

  LAMBENT_PORTABLE uint32_t material_of(const Candidate& face) const {
    return geometry_.shapes[geometry_.faces[face.face].shape].material;
  }

 private:
  /// Faces that meet at more than about 18 degrees make an edge, however near to it the ray passes.
  static constexpr float least_cosine = 0.95f;
  /// Two patches count as equal in size if their areas' ratio is at least this.
  static constexpr float alike_share = 0.99f;

  /// A face's tangent plane at a hit, in world space.
  struct Plane {
    Vec3 position, normal;
    float margin, tolerance;
    float area_scale;  ///< The factor by which its instance scales areas.
  };

  LAMBENT_PORTABLE void join(const Hit& hit, Role role) {
    // A target's hit has a distance of 1 and not its true one, so `add` would miss the duplicate.
    if (role == Role::target && find(role) != no_index) return;
    const uint32_t face = geometry_.primitives[hit.primitive].tag().id();
    list_.size = list_.add({.hit = hit, .face = face, .opacity = 1, .role = role});
  }

  LAMBENT_PORTABLE Plane plane_of(const Hit& hit) const {
    const SurfacePoint point = surface_point_at<F>(geometry_, ray_, hit, time_);
    Plane plane{point.position, point.normal, point.margin,
                geometry_.primitives[hit.primitive].traits().tolerance(), 1};
    if (has(F, feature::instances) && hit.instance != no_index) {
      const InstanceRecord& instance = instance_at<F>(geometry_, hit.instance, time_);
      const float thickening = length(instance.to_world.transposed_times(point.normal));
      plane.tolerance = plane.tolerance * thickening +
                        dot(abs(point.normal), instance.placement_error(point.position));
      plane.area_scale = std::abs(instance.to_world.determinant()) / thickening;
    }
    return plane;
  }

  LAMBENT_PORTABLE void measure(Candidate& candidate) const {
    const Plane plane = plane_of(candidate.hit);
    const float approach = dot(plane.normal, ray_.direction);
    // Traversal's distance loses precision on large faces, so recompute it from the plane.
    const float exact = dot(plane.normal, plane.position - ray_.origin) / approach;
    candidate.depth = exact > 0 && exact < infinity ? exact : candidate.hit.distance;
    candidate.from_front = approach < 0;
    candidate.flags = geometry_.primitives[candidate.hit.primitive].traits().flags();
    candidate.patch = geometry_.patches[candidate.face];
    if (has(F, feature::instances) && candidate.hit.instance != no_index) {
      candidate.patch = candidate.patch.placed(plane.area_scale,
                                               geometry_.instances[candidate.hit.instance].hash);
    }
  }

  /// Treats a double-sided overlay as front-facing if it lies on a larger front-facing sheet,
  /// because its own winding means nothing. `backdrop` is the area of the largest front-facing
  /// patch that is not an overlay, a pane or fog.
  LAMBENT_PORTABLE void turn_overlays(uint32_t first, float backdrop) const {
    LAMBENT_KEEP_LOOP
    for (uint32_t i = first; i < list_.size; ++i) {
      Candidate& face = list_[i];
      face.from_front |= face.is_in_contact && face.is_overlay() &&
                         !face.is(Traits::single_sided | Traits::bounds_medium) &&
                         face.patch.area() < backdrop * alike_share;
    }
  }

  static LAMBENT_PORTABLE bool comes_first(const Candidate& a, const Candidate& b) {
    if (a.tier() != b.tier()) return a.tier() < b.tier();
    if (a.patch.bits != b.patch.bits) return a.patch.bits < b.patch.bits;
    return a.is_earlier_in_file(b);
  }

  /// Whether `later` duplicates the surface of `earlier`, and so must not count again.
  LAMBENT_PORTABLE bool is_same_surface(const Candidate& earlier, const Candidate& later) const {
    const bool same_material = material_of(earlier) == material_of(later);
    if (earlier.from_front == later.from_front) {
      // Two decals from one atlas differ in opacity.
      return same_material && earlier.patch.area() >= later.patch.area() * alike_share &&
             std::abs(earlier.opacity - later.opacity) < 1e-3f;
    }
    // An opaque back still counts: it may be the floor under a box of glass, seen from below.
    return !later.is(Traits::bounds_medium) &&
           (same_material || later.opacity < 1 || later.is(Traits::passes_light));
  }

  LAMBENT_PORTABLE void merge_surfaces(const Contact& contact) const {
    LAMBENT_KEEP_LOOP
    for (uint32_t earlier = contact.first; earlier < contact.end; ++earlier) {
      if (!list_[earlier].counts()) continue;
      LAMBENT_KEEP_LOOP
      for (uint32_t later = earlier + 1; later < contact.end; ++later) {
        Candidate& face = list_[later];
        if (face.counts() && is_same_surface(list_[earlier], face)) {
          face.role = face.role == Role::target ? Role::hidden_target : Role::culled;
        }
      }
    }
  }

  const Geometry& geometry_;
  Ray ray_;
  Candidates list_;
  float horizon_ = infinity;
  [[no_unique_address]] OnlyWith<F, feature::motion, float> time_{};
};

}  // namespace lambent::kernel
