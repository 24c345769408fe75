// Which nodes of a binary tree become the slots of a wide one.
#pragma once

#include <array>

#include "lambent/bake/tree/binary_tree.hpp"
#include "lambent/kernel/geometry/wide_node.hpp"

namespace lambent::bake {

/// The cheapest choice by the surface area heuristic, found by dynamic programming: Ylitie, Karras
/// and Laine 2017, section 3.4.
class Collapse {
 public:
  explicit Collapse(std::span<const BinaryNode> nodes);

  /// Whether a slot for this node holds its primitives, rather than a wide node.
  bool is_leaf(uint32_t node) const;
  /// The binary nodes that fill the slots of the wide node for this one.
  std::vector<uint32_t> slots(uint32_t node) const;

 private:
  /// Element i is the least cost of a subtree that may take i + 1 slots.
  using Costs = std::array<float, kernel::node_width - 1>;

  struct Share {
    float cost;
    uint32_t left_slots;
  };

  Share best_share(const BinaryNode& node, uint32_t slot_count) const;
  void share_out(uint32_t node, uint32_t slot_count, std::vector<uint32_t>& slots) const;

  std::span<const BinaryNode> nodes_;
  std::vector<Costs> costs_;
};

}  // namespace lambent::bake
