// BVH8 traversal of the TLAS and its BLASes, in small steps so that a GPU can interleave it with
// shading.
#pragma once

#include "lambent/kernel/bvh/closest_hit.hpp"
#include "lambent/kernel/bvh/motion.hpp"

namespace lambent::kernel {

/// The children of one node that are still to be visited.
struct alignas(8) NodeGroup {
  uint32_t first;
  /// From `first_node_bit` up, the children to visit, in the ray's order. In the low byte, all of
  /// the node's inner children.
  uint32_t bits;

  static LAMBENT_PORTABLE NodeGroup root(uint32_t node) { return {node, 1U << first_node_bit}; }
  LAMBENT_PORTABLE bool empty() const { return bits <= primitive_bits; }
  LAMBENT_PORTABLE uint32_t pop_nearest(uint32_t octant) {
    const uint32_t bit = highest_bit(bits);
    bits ^= 1U << bit;
    const uint32_t slot = (bit ^ octant) % node_width;
    return first + count_bits(bits & ((1U << slot) - 1));
  }
};

/// The primitives of one node that are still to be tested.
struct PrimitiveGroup {
  uint32_t first = 0;
  uint32_t pending = 0;
  uint32_t present = 0;

  LAMBENT_PORTABLE bool empty() const { return pending == 0; }
  LAMBENT_PORTABLE uint32_t take() {
    const uint32_t below = (pending - 1) & ~pending;
    pending &= pending - 1;
    return first + count_bits(present & below);
  }
};

/// The part of a traversal that is indexed at run time or seldom read, and so lives in memory.
template <Features F>
struct TraversalStack {
  // Visiting a node adds at most one entry, so a BVH needs no more than it has levels.
  std::array<NodeGroup, max_bvh_depth*(has(F, feature::instances) ? 2 : 1)> entries;
  // What to go back to on leaving an instance.
  Ray world_ray;
  NodeGroup world_nodes;
  PrimitiveGroup world_primitives;

  LAMBENT_PORTABLE NodeGroup& entry(uint32_t depth) {
    return entries[in_bounds(depth, entries.size(), "the traversal stack")];
  }
};

/// One ray's traversal, which can be suspended after any step. The steps depend only on the ray and
/// the BVH, so scheduling never changes the result.
template <Features F>
class Traversal {
 public:
  using Stack = TraversalStack<F>;

  /// Starts a traversal. Call `resume` before the first `advance`.
  LAMBENT_PORTABLE void begin(const Ray& ray, const RayQuery& query, Stack& stack) {
    *this = {};
    nearest_ = ClosestHit<F>(query);
    nodes_ = NodeGroup::root(0);
    if constexpr (has(F, feature::instances)) stack.world_ray = ray;
  }

  /// Clears what `resume` can recompute, which frees a GPU's registers for shading.
  LAMBENT_PORTABLE void pause() {
    box_ray_ = {};
    sheared_ray_ = {.per_length_squared = 0};
  }
  LAMBENT_PORTABLE void resume(const Geometry& geometry, const Ray& ray, float time = mid_shutter) {
    if constexpr (has(F, feature::motion)) time_ = time;
    const bool is_in_instance = has(F, feature::instances) && instance_ != no_index;
    set_ray(is_in_instance ? instance_at<F>(geometry, instance_, time_).ray_to_object(ray) : ray);
  }

  LAMBENT_PORTABLE bool finished() const { return nodes_.empty() && primitives_.empty(); }
  LAMBENT_PORTABLE const ClosestHit<F>& nearest() const { return nearest_; }

  /// Intersects at most one node and one primitive. `ClosestHit::test` describes the filter. On a
  /// GPU, delaying primitives until more lanes have one gains nothing, and loading a primitive and
  /// the next node together is 6% to 8% slower.
  template <class Filter>
  LAMBENT_PORTABLE void advance(const Geometry& geometry, Stack& stack,
                                CandidateStorage& candidates, Filter&& filter) {
    if (primitives_.empty()) visit_node(geometry, stack);
    if (!primitives_.empty()) test_primitive(geometry, stack, candidates, filter);
    if (has(F, feature::instances) && instance_ != no_index && finished()) leave_instance(stack);
  }

 private:
  LAMBENT_PORTABLE void set_ray(const Ray& ray) {
    box_ray_ = BoxRay::from(ray);
    sheared_ray_ = ShearedRay::from(ray);
  }

  LAMBENT_PORTABLE void visit_node(const Geometry& geometry, Stack& stack) {
    // Copied, so that a GPU reads it in a few wide loads. Prefetching nodes is 40% to 65% slower.
    const Bvh8Node node = geometry.nodes[nodes_.pop_nearest(box_ray_.octant)];
    // Pop the stack now, so that this load overlaps the node's.
    if (nodes_.empty() && depth_ > own_depth()) nodes_ = stack.entry(--depth_);

    const uint32_t hit_mask = intersect_children(node, box_ray_, nearest_.limit());
    const NodeGroup children{
        node.first_child,
        order_for_octant(hit_mask & ~primitive_bits, box_ray_) | (node.contents >> first_node_bit)};
    if (!children.empty()) {
      if (!nodes_.empty()) stack.entry(depth_++) = nodes_;
      nodes_ = children;
    }
    primitives_ = {node.first_primitive, hit_mask & primitive_bits, node.contents};
  }

  template <class Filter>
  LAMBENT_PORTABLE void test_primitive(const Geometry& geometry, Stack& stack,
                                       CandidateStorage& candidates, Filter& filter) {
    const uint32_t index = primitives_.take();
    RotatedPrimitive rotated = sheared_ray_.rotate(geometry.primitives[index]);
    if (deforms<F>(rotated.traits())) {
      rotated = sheared_ray_.rotate(deformed(geometry, geometry.primitives[index], time_));
    }
    const PrimitiveTag tag = rotated.tag();
    if (has(F, feature::instances) && tag.kind() == PrimitiveKind::instance) {
      enter_instance(geometry, tag.id(), stack);
    } else {
      nearest_.test(geometry, sheared_ray_, index, rotated, instance_,
                    has(F, feature::instances) ? instance_tolerance_ : -0.0f, candidates, filter,
                    [&] { abandon(); });
    }
  }

  LAMBENT_PORTABLE void enter_instance(const Geometry& geometry, uint32_t index, Stack& stack) {
    const InstanceRecord& instance = instance_at<F>(geometry, index, time_);
    stack.world_nodes = nodes_;
    stack.world_primitives = primitives_;
    world_depth_ = depth_;
    instance_ = index;
    instance_tolerance_ = instance.tolerance;
    set_ray(instance.ray_to_object(stack.world_ray));
    nodes_ = NodeGroup::root(instance.root);
    primitives_ = {};
  }

  LAMBENT_PORTABLE void leave_instance(const Stack& stack) {
    instance_ = no_index;
    instance_tolerance_ = 0;
    world_depth_ = 0;
    set_ray(stack.world_ray);
    nodes_ = stack.world_nodes;
    primitives_ = stack.world_primitives;
  }

  /// The stack depth at which the current BVH, the TLAS or a BLAS, begins.
  LAMBENT_PORTABLE uint32_t own_depth() const {
    return has(F, feature::instances) ? world_depth_ : 0;
  }

  LAMBENT_PORTABLE void abandon() {
    nodes_.bits = 0;
    primitives_.pending = 0;
    depth_ = 0;
    instance_ = no_index;
  }

  BoxRay box_ray_{};
  ShearedRay sheared_ray_{};
  ClosestHit<F> nearest_;
  NodeGroup nodes_{};  ///< Empty only if the stack has no more for the present BVH.
  PrimitiveGroup primitives_;
  uint32_t depth_ = 0;
  uint32_t instance_ = no_index;
  float instance_tolerance_ = 0;
  uint32_t world_depth_ = 0;
  [[no_unique_address]] OnlyWith<F, feature::motion, float> time_{};
};

}  // namespace lambent::kernel
