// The leaves of a bottom-up build. A triangle whose box is far larger than it needs gets several,
// as in Karras and Aila 2013, "Fast Parallel Construction of High-Quality Bounding Volume
// Hierarchies", section 4. Each method is one thread's part of a step: see ploc.hpp.
#pragma once

#include "lambent/bake/bvh/binary_bvh.hpp"
#include "lambent/bake/bvh/clipping.hpp"

namespace lambent::bake {

// nvcc cannot take a pointer to a const method as a kernel's template argument.
// NOLINTBEGIN(readability-make-member-function-const)

/// Cubic cells around all primitives, 2^21 to a side.
struct MortonGrid {
  static constexpr uint32_t cells_a_side = 1 << 21;

  Vec3 origin;
  float cell_size;

  static MortonGrid around(const Bounds& bounds) {
    return {bounds.low, max(max_component(bounds.size()), 1e-25f) / cells_a_side};
  }

  LAMBENT_PORTABLE uint32_t cell_of(Vec3 point, int axis) const {
    const float place = (point[axis] - origin[axis]) / cell_size;
    return static_cast<uint32_t>(clamp(place, 0.0f, cells_a_side - 1.0f));
  }

  LAMBENT_PORTABLE uint64_t code_of(Vec3 point) const {
    uint64_t code = 0;
    for (int axis = 0; axis < 3; ++axis) {
      uint64_t bits = cell_of(point, axis);  // Bit i moves to place 3i.
      bits = (bits | (bits << 32)) & 0x001f00000000ffffU;
      bits = (bits | (bits << 16)) & 0x001f0000ff0000ffU;
      bits = (bits | (bits << 8)) & 0x100f00f00f00f00fU;
      bits = (bits | (bits << 4)) & 0x10c30c30c30c30c3U;
      code |= ((bits | (bits << 2)) & 0x1249249249249249U) << axis;
    }
    return code;
  }

  struct Plane {
    int axis = 0;
    float position = 0;
    uint32_t spacing = 0;  ///< In cells, between planes of its rank. 0 if there is no plane.
  };

  /// Of the planes that halve the grid again and again, the first that cuts the box.
  LAMBENT_PORTABLE Plane first_plane_in(const Bounds& bounds) const {
    Plane plane;
    for (int axis = 0; axis < 3; ++axis) {
      const uint32_t last = cell_of(bounds.high, axis);
      const uint32_t differences = cell_of(bounds.low, axis) ^ last;
      const uint32_t spacing = differences == 0 ? 0 : 1U << kernel::highest_bit(differences);
      if (spacing <= plane.spacing) continue;
      plane = {axis, origin[axis] + static_cast<float>(last & ~(spacing - 1)) * cell_size, spacing};
    }
    return plane;
  }
};

struct Presplit {
  /// Splitting adds at most this many leaves for each primitive, on average. Without it, rays take
  /// up to 70% more steps than in an SBVH, and with it about 10%.
  static constexpr float budget = 0.6f;

  PrimitiveView primitives;
  MortonGrid grid;
  /// By primitive, and one more. Running sums turn its counts into the first leaf of each.
  kernel::Span<uint64_t> counts;
  kernel::Span<uint32_t> priorities;
  float splits_per_priority = 0;
  kernel::Span<BinaryNode> leaves{};
  kernel::Span<uint64_t> codes{};
  kernel::Span<uint32_t> order{};

  /// Splits gain most where a box has much area to lose, and a plane high in the tree cuts it.
  LAMBENT_PORTABLE void find_priority(uint32_t index) {
    float priority = 0;
    if (index < primitives.triangles.size && primitives.can_be_hit(index)) {
      const Bounds bounds = primitives.bounds(index);
      const kernel::Primitive triangle = primitives[index];
      const float per_unit = 1 / (grid.cell_size * MortonGrid::cells_a_side);
      const Vec3 shadows = abs(cross((triangle.b() - triangle.a()) * per_unit,
                                     (triangle.c() - triangle.a()) * per_unit));
      const float spare_area = Bounds{{}, bounds.size() * per_unit}.half_area() -
                               (shadows.x + shadows.y + shadows.z) / 2;
      const float rank =
          static_cast<float>(grid.first_plane_in(bounds).spacing) / MortonGrid::cells_a_side;
      priority = std::sqrt(std::sqrt(max(spare_area, 0.0f) * rank));
    }
    // Whole numbers, so that their sum does not depend on its order.
    counts[index] = priorities[index] = static_cast<uint32_t>(priority * 0x1p24f);
  }

  LAMBENT_PORTABLE void count_leaves(uint32_t index) {
    const float splits = static_cast<float>(priorities[index]) * splits_per_priority;
    const bool is_wanted = index < primitives.size() && primitives.can_be_hit(index);
    counts[index] = is_wanted ? 1 + static_cast<uint32_t>(splits) : 0;
  }

  /// Follows the splits of its primitive down to this one leaf, so that all threads have about as
  /// much to do.
  LAMBENT_PORTABLE void make_leaf(uint32_t leaf) {
    uint32_t index = 0;
    for (uint32_t count = primitives.size(); count > 1; count -= count / 2) {
      if (counts[index + count / 2] <= leaf) index += count / 2;
    }
    auto rank = static_cast<uint32_t>(leaf - counts[index]);
    auto count = static_cast<uint32_t>(counts[index + 1] - counts[index]);
    Bounds bounds = primitives.bounds(index);
    while (count > 1) {
      const auto [left, right] = halves_of(index, bounds);
      if (left.empty() || right.empty()) break;
      const float share = max_component(left.size()) /
                          max(max_component(left.size()) + max_component(right.size()), 1e-30f);
      const uint32_t on_left = clamp(
          static_cast<uint32_t>(std::round(static_cast<float>(count) * share)), 1U, count - 1);
      bounds = rank < on_left ? left : right;
      count = rank < on_left ? on_left : count - on_left;
      if (rank >= on_left) rank -= on_left;
    }
    const Vec3 tolerance = Vec3::all(primitives.tolerance(index));
    leaves[leaf] = {{bounds.low - tolerance, bounds.high + tolerance}, 1, index};
    codes[leaf] = grid.code_of(bounds.centre());
    order[leaf] = leaf;
  }

 private:
  LAMBENT_PORTABLE SplitBounds halves_of(uint32_t index, const Bounds& bounds) const {
    // A plane that only grazes the box, as the one that made it does, would cut off nothing.
    const Vec3 margin = Vec3::all(max_component(bounds.size()) / 64);
    const Vec3 centre = bounds.centre();
    const MortonGrid::Plane plane =
        grid.first_plane_in({min(bounds.low + margin, centre), max(bounds.high - margin, centre)});
    if (plane.spacing == 0) return {};
    return split_bounds(primitives[index], bounds, plane.axis, plane.position);
  }
};

// NOLINTEND(readability-make-member-function-const)

}  // namespace lambent::bake
