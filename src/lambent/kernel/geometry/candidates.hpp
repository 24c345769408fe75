// The crossings that a traversal puts aside because it cannot judge them one by one: faces that may
// coincide, and faces that let some light through. contact.hpp judges them when the ray has ended.
#pragma once

#include <array>

#include "lambent/base/color.hpp"
#include "lambent/kernel/geometry/geometry.hpp"

namespace lambent::kernel {

/// What a face is to the ray that crosses it.
enum class Role : uint8_t {
  ignored,       ///< Not there at all, like a hole in a mask.
  culled,        ///< Not there for this ray, but the next ray must start clear of it.
  passed,        ///< There, but the ray or some of its light gets through.
  met,           ///< It ends the ray, unless a face in the same place comes first.
  target,        ///< The face of the lamp that a shadow ray is aimed at.
  hidden_target  ///< That face, where another one stands for it.
};

/// What the caller of a traversal says of a face whose traits make it ask.
struct Presence {
  Role role = Role::met;
  float opacity = 1;
  Rgb transmittance{};  ///< For a shadow ray that passes it.
};

struct Candidate {
  Hit hit;
  uint32_t face;
  /// During traversal, the least distance at which it may lie. Afterwards, its exact distance.
  float depth;
  float opacity;
  Rgb transmittance;
  Role role;
  // `ContactFinder` fills in the rest.
  bool from_front;
  bool is_in_contact;
  uint8_t flags;
  Patch patch;

  LAMBENT_PORTABLE bool is(uint32_t flag) const { return (flags & flag) != 0; }
  LAMBENT_PORTABLE bool counts() const {
    return role != Role::culled && role != Role::hidden_target;
  }
  LAMBENT_PORTABLE bool is_fog() const { return Traits{flags}.is_fog(); }
  LAMBENT_PORTABLE bool lies_before(const Candidate& other) const {
    if (depth != other.depth) return depth < other.depth;
    return is_earlier_in_file(other);
  }
  LAMBENT_PORTABLE bool is_earlier_in_file(const Candidate& other) const {
    return hit.instance != other.hit.instance ? hit.instance < other.hit.instance
                                              : face < other.face;
  }
};

/// A traversal keeps the nearest this many.
inline constexpr uint32_t most_candidates = 16;

/// With a place for the ray's hit, which joins them at the end.
using CandidateStorage = std::array<Candidate, most_candidates + 1>;

/// A view of the candidates of one ray.
struct Candidates {
  CandidateStorage& storage;
  uint32_t size;

  LAMBENT_PORTABLE Candidate& operator[](uint32_t index) const {
    return storage[in_bounds(index, storage.size(), "the candidates")];
  }

  /// Returns how many there are now. A face that is there already is not added again, and past
  /// `capacity` the furthest is dropped.
  LAMBENT_PORTABLE uint32_t add(const Hit& hit, uint32_t face, float depth, Presence presence,
                                uint32_t capacity = most_candidates) const {
    uint32_t furthest = no_index;
    float furthest_depth = depth;
    LAMBENT_KEEP_LOOP
    for (uint32_t i = 0; i < size; ++i) {
      const Candidate& held = (*this)[i];
      if (held.hit.distance == hit.distance && held.face == face &&
          held.hit.instance == hit.instance) {
        return size;
      }
      if (held.depth > furthest_depth) furthest = i;
      furthest_depth = max(furthest_depth, held.depth);
    }
    const uint32_t place = size < capacity ? size : furthest;
    if (place == no_index) return size;
    Candidate& added = (*this)[place];
    added.hit = hit;
    added.face = face;
    added.depth = depth;
    added.opacity = presence.opacity;
    added.transmittance = presence.transmittance;
    added.role = presence.role;
    return max(size, place + 1);
  }

  /// A stable sort of those from `first` on. They are few.
  template <class Less>
  LAMBENT_PORTABLE void sort(uint32_t first, const Less& less) const {
    LAMBENT_KEEP_LOOP
    for (uint32_t next = first + 1; next < size; ++next) {
      LAMBENT_KEEP_LOOP
      for (uint32_t i = next; i > first && less((*this)[i], (*this)[i - 1]); --i) {
        const Candidate moved = (*this)[i];
        (*this)[i] = (*this)[i - 1];
        (*this)[i - 1] = moved;
      }
    }
  }
};

}  // namespace lambent::kernel
