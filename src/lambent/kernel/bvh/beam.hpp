// A conservative test of a whole bundle of rays against the BVH.
#pragma once

#include "lambent/kernel/bvh/traversal.hpp"

namespace lambent::kernel {

/// All points within `radius + t * widening` of `axis.at(t)`, for any t from 0 on.
struct Beam {
  Ray axis;
  float radius;
  float widening;
};

/// The slab test for a beam. Each of a box's six planes moves outwards as t grows, and so gives
/// either a least or a greatest t.
class BeamSlabs {
 public:
  LAMBENT_PORTABLE explicit BeamSlabs(const Beam& beam) : origin_(beam.axis.origin) {
    // The margins are far more than the rounding errors of a ray, and of this test.
    radius_ = beam.radius + max_component(abs(origin_)) * 0x1p-18f;
    const float widening = beam.widening + max_component(abs(beam.axis.direction)) * 0x1p-16f;
    const auto invert = [](float x) { return 1 / std::copysign(max(std::abs(x), 1e-20f), x); };
    const Vec3 d = beam.axis.direction;
    per_low_ = {invert(widening + d.x), invert(widening + d.y), invert(widening + d.z)};
    per_high_ = {invert(widening - d.x), invert(widening - d.y), invert(widening - d.z)};
  }

  /// The node's `contents`, without the children that the beam misses.
  LAMBENT_PORTABLE uint32_t intersect_children(const Bvh8Node& node) const {
    constexpr std::array<uint32_t, node_width> slot_bits = bits_of_each_slot();
    const Vec3 step = node.grid_step();
    const Vec3 to_grid = node.grid_origin - origin_;
    uint32_t hit_mask = 0;
    LAMBENT_UNROLL
    for (uint32_t slot = 0; slot < node_width; ++slot) {
      float entry = 0;
      float exit = infinity;
      const auto clip = [&](float gap, float per_gap) {
        if (per_gap > 0) entry = max(entry, gap * per_gap);
        if (per_gap < 0) exit = min(exit, gap * per_gap);
      };
      LAMBENT_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        const auto plane = [&](const EightBytes& bytes) {
          const auto steps = static_cast<float>(bytes[slot / 4] >> (slot % 4 * 8) & 0xff);
          return to_grid[axis] + steps * step[axis];
        };
        const float margin = radius_ + step[axis] * (4 * slot_overhang);
        clip(plane(node.planes[axis].low) - margin, per_low_[axis]);
        clip(-plane(node.planes[axis].high) - margin, per_high_[axis]);
      }
      if (entry <= exit) hit_mask |= slot_bits[slot];
    }
    return hit_mask & node.contents;
  }

 private:
  Vec3 origin_;
  float radius_;
  Vec3 per_low_, per_high_;  ///< The t in which the beam gains a unit on each plane.
};

/// False only if no ray within the beam hits anything. It looks at the boxes of the TLAS alone.
LAMBENT_PORTABLE bool may_hit(const Geometry& geometry, const Beam& beam) {
  const BeamSlabs slabs(beam);
  std::array<NodeGroup, max_bvh_depth> stack;
  uint32_t depth = 0;
  for (NodeGroup nodes = NodeGroup::root(0); !nodes.empty() || depth > 0;) {
    if (nodes.empty()) nodes = stack[--depth];
    const Bvh8Node node = geometry.nodes[nodes.pop_nearest(0)];
    const uint32_t hit_mask = slabs.intersect_children(node);
    if ((hit_mask & primitive_bits) != 0) return true;
    if (!nodes.empty()) stack[in_bounds(depth++, stack.size(), "the beam's stack")] = nodes;
    nodes = {node.first_child, hit_mask | (node.contents >> first_node_bit)};
  }
  return false;
}

}  // namespace lambent::kernel
