// Making one BVH8 node of a binary BVH: choosing which binary nodes fill its slots, and writing it
// in compressed form. The host and the GPU's builder share it.
#pragma once

#include <array>

#include "lambent/bake/bvh/binary_bvh.hpp"
#include "lambent/kernel/bvh/bvh8_node.hpp"

namespace lambent::bake {

/// Element i is the least SAH cost of a subtree that may fill up to i + 1 child slots.
using SlotCosts = std::array<float, kernel::node_width - 1>;
/// For each slot a binary node, or `no_index`.
using ChildSlots = std::array<uint32_t, kernel::node_width>;

/// Sets the 8-bit quantization grid: 255 steps across the bounds.
LAMBENT_PORTABLE void set_grid(kernel::Bvh8Node& node, const Bounds& bounds) {
  // A flat node keeps some thickness, which the box test's allowance for rounding scales with.
  const float least_size = max(max_component(bounds.size()) * 0x1p-12f, 1e-20f);
  const auto step_bits = [&](int axis) {
    const float step = max(bounds.size()[axis], least_size) * (1.0001f / 255);
    return (kernel::float_to_bits(step) + 0xffff) & 0xffff0000;
  };
  node.grid_origin = bounds.low;
  node.step_xy = step_bits(0) | (step_bits(1) >> 16);
  node.step_z = kernel::bits_to_float(step_bits(2));
}

/// Quantizes a child's box, rounding outwards unless it is within `slot_overhang` of a plane.
LAMBENT_PORTABLE void set_slot_bounds(kernel::Bvh8Node& node, uint32_t slot, const Bounds& bounds) {
  const Vec3d origin = to_double(node.grid_origin);
  const Vec3d overhang = Vec3d::all(kernel::slot_overhang);
  const Vec3d low = (to_double(bounds.low) - origin) / to_double(node.grid_step()) + overhang;
  const Vec3d high =
      max((to_double(bounds.high) - origin) / to_double(node.grid_step()) - overhang, Vec3d{});
  const uint32_t shift = 8 * (slot % 4);
  for (int axis = 0; axis < 3; ++axis) {
    // Neither is negative, so converting rounds down.
    const auto below_high = static_cast<uint32_t>(high[axis]);
    node.planes[axis].low[slot / 4] |= static_cast<uint32_t>(low[axis]) << shift;
    node.planes[axis].high[slot / 4] |= (below_high + (below_high < high[axis] ? 1 : 0)) << shift;
  }
}

/// Chooses the collapse with the least SAH cost, by dynamic programming: Ylitie, Karras and Laine
/// 2017, section 3.4.
struct CollapseView {
  kernel::ConstSpan<BinaryNode> nodes;
  kernel::ConstSpan<SlotCosts> costs;  ///< By node.
  uint32_t max_leaf_size = kernel::max_leaf_size;

  /// Those of the node's children must be known.
  LAMBENT_PORTABLE SlotCosts costs_of(const BinaryNode& node) const {
    // Element i is the least cost of the two children in i + 2 slots.
    SlotCosts shared;
    for (float& cost : shared) cost = infinity;
    if (!node.is_leaf()) {
      const SlotCosts left = costs[node.index];
      const SlotCosts right = costs[node.index + 1];
      for (uint32_t i = 0; i < left.size(); ++i) {
        for (uint32_t k = 0; i + k < shared.size(); ++k) {
          shared[i + k] = min(shared[i + k], left[i] + right[k]);
        }
      }
    }
    SlotCosts own{min(leaf_cost(node), node.bounds.half_area() + shared.back())};
    for (uint32_t i = 1; i < own.size(); ++i) own[i] = min(own[i - 1], shared[i - 1]);
    return own;
  }

  /// Whether this subtree is cheaper as a leaf than as a BVH8 node.
  LAMBENT_PORTABLE bool is_leaf(uint32_t node) const {
    return nodes[node].leaf_count <= max_leaf_size && leaf_cost(nodes[node]) <= costs[node][0];
  }

  /// The children of the BVH8 node that replaces this binary node.
  LAMBENT_PORTABLE ChildSlots slots_of(uint32_t node) const {
    Children children{{node}, 1};
    if (!nodes[node].is_leaf()) open_up(children);
    return assign_slots(children, nodes[node].bounds.centre());
  }

  /// The wide node, without the offsets of its children and primitives. Calls `on_inner` with each
  /// child that is not a leaf, and `on_primitive` with each primitive, in their order. A child for
  /// which `stays_inner` is never a leaf.
  template <class StaysInner, class OnInner, class OnPrimitive>
  LAMBENT_PORTABLE kernel::Bvh8Node wide_node(uint32_t node, const ChildSlots& slots,
                                              const StaysInner& stays_inner,
                                              const OnInner& on_inner,
                                              const OnPrimitive& on_primitive) const {
    kernel::Bvh8Node wide{};
    set_grid(wide, nodes[node].bounds);
    for (uint32_t slot = 0; slot < kernel::node_width; ++slot) {
      if (slots[slot] == kernel::no_index) continue;
      const BinaryNode child = nodes[slots[slot]];
      set_slot_bounds(wide, slot, child.bounds);
      if (!is_leaf(slots[slot]) || stays_inner(slots[slot])) {
        wide.contents |= 1U << (kernel::first_node_bit + slot);
        on_inner(slots[slot]);
        continue;
      }
      wide.contents |= ((1U << child.leaf_count) - 1) << (slot * kernel::max_leaf_size);
      for (uint32_t i = 0; i < child.leaf_count; ++i) on_primitive(primitive_under(child, i));
    }
    return wide;
  }

 private:
  /// Binary nodes, in no particular order.
  struct Children {
    std::array<uint32_t, kernel::node_width> nodes{};
    uint32_t count = 0;
  };

  /// Intersecting a primitive costs as much as visiting a node.
  LAMBENT_PORTABLE float leaf_cost(const BinaryNode& node) const {
    if (node.leaf_count > max_leaf_size) return infinity;
    return node.bounds.half_area() * static_cast<float>(node.leaf_count);
  }

  LAMBENT_PORTABLE uint32_t primitive_under(BinaryNode node, uint32_t rank) const {
    while (!node.is_leaf()) {
      const BinaryNode left = nodes[node.index];
      node = rank < left.leaf_count ? left : nodes[node.index + 1];
      if (rank >= left.leaf_count) rank -= left.leaf_count;
    }
    return node.index;
  }

  LAMBENT_PORTABLE uint32_t best_left_slots(const BinaryNode& node, uint32_t slot_count) const {
    const SlotCosts& left = costs[node.index];
    const SlotCosts& right = costs[node.index + 1];
    uint32_t best = 1;
    float best_cost = infinity;
    for (uint32_t left_slots = 1; left_slots < slot_count; ++left_slots) {
      const float cost = left[left_slots - 1] + right[slot_count - left_slots - 1];
      best = cost < best_cost ? left_slots : best;
      best_cost = min(cost, best_cost);
    }
    return best;
  }

  /// Replaces the one node in the list with its children. Each has a share of the slots, and gives
  /// way to its own two if that is cheaper. It works in place, because nvcc 13.0 lets a list that
  /// is returned share its memory with the scores below.
  LAMBENT_PORTABLE void open_up(Children& children) const {
    const uint32_t node = children.nodes[0];
    std::array<uint32_t, kernel::node_width> shares{kernel::node_width};
    for (uint32_t i = 0; i < children.count;) {
      const uint32_t child = children.nodes[i];
      if (child != node && !(costs[child][shares[i] - 1] < costs[child][0])) {
        ++i;
        continue;
      }
      const uint32_t left_slots = best_left_slots(nodes[child], shares[i]);
      children.nodes[children.count] = nodes[child].index + 1;
      shares[children.count++] = shares[i] - left_slots;
      children.nodes[i] = nodes[child].index;
      shares[i] = left_slots;
    }
  }

  /// Greedily gives each child the slot whose octant best matches its offset from the centre, so
  /// that traversal can order children by the ray's octant alone.
  LAMBENT_PORTABLE ChildSlots assign_slots(const Children& children, Vec3 centre) const {
    constexpr uint32_t width = kernel::node_width;
    constexpr uint32_t pairs = width * width;
    std::array<Vec3, width> offsets{};
    float reach = 0;
    for (uint32_t child = 0; child < children.count; ++child) {
      offsets[child] = nodes[children.nodes[child]].bounds.centre() - centre;
      reach = max(reach, max_component(abs(offsets[child])));
    }
    // A score has the alignment in its upper bits, and the child and slot in its lowest six. The
    // best pair is then an integer maximum, which needs no branch.
    std::array<int32_t, pairs> scores{};
    const Bounds corners{Vec3::all(-1), Vec3::all(1)};
    for (uint32_t child = 0; child < children.count; ++child) {
      for (uint32_t slot = 0; slot < width; ++slot) {
        const float alignment = dot(offsets[child], corners.corner(static_cast<int>(slot)));
        const uint32_t rank = kernel::float_to_bits(max(alignment + 4 * reach, 1e-30f));
        const uint32_t pair = child * width + slot;
        scores[pair] = static_cast<int32_t>((rank & ~(pairs - 1)) | pair);
      }
    }

    ChildSlots slots;
    for (uint32_t& slot : slots) slot = kernel::no_index;
    for (uint32_t round = 0; round < children.count; ++round) {
      int32_t best = 0;
      for (const int32_t score : scores) best = max(best, score);
      const uint32_t child = static_cast<uint32_t>(best) % pairs / width;
      const uint32_t slot = static_cast<uint32_t>(best) % width;
      slots[slot] = children.nodes[child];
      for (uint32_t other = 0; other < width; ++other) {
        scores[child * width + other] = 0;
        scores[other * width + slot] = 0;
      }
    }
    return slots;
  }
};

}  // namespace lambent::bake
