#include "lambent/bake/tree/collapse.hpp"

namespace lambent::bake {
namespace {

/// Of testing a primitive, where visiting a node costs 1.
constexpr float primitive_cost = 1;

float leaf_cost(const BinaryNode& node) {
  if (node.leaf_count > kernel::max_leaf_size) return infinity;
  return node.bounds.half_area() * static_cast<float>(node.leaf_count) * primitive_cost;
}

}  // namespace

Collapse::Collapse(std::span<const BinaryNode> nodes) : nodes_(nodes), costs_(nodes.size()) {
  for (size_t index = nodes.size(); index-- > 0;) {
    const BinaryNode& node = nodes[index];
    Costs& costs = costs_[index];
    costs.fill(leaf_cost(node));
    if (node.is_leaf()) continue;
    costs[0] = min(costs[0], node.bounds.half_area() + best_share(node, kernel::node_width).cost);
    for (uint32_t i = 1; i < costs.size(); ++i) {
      costs[i] = min(costs[i - 1], best_share(node, i + 1).cost);
    }
  }
}

bool Collapse::is_leaf(uint32_t node) const { return leaf_cost(nodes_[node]) <= costs_[node][0]; }

std::vector<uint32_t> Collapse::slots(uint32_t node) const {
  if (nodes_[node].is_leaf()) return {node};
  std::vector<uint32_t> slots;
  slots.reserve(kernel::node_width);
  share_out(node, kernel::node_width, slots);
  return slots;
}

Collapse::Share Collapse::best_share(const BinaryNode& node, uint32_t slot_count) const {
  const Costs& left = costs_[node.index];
  const Costs& right = costs_[node.index + 1];
  Share best{infinity, 1};
  for (uint32_t left_slots = 1; left_slots < slot_count; ++left_slots) {
    const float cost = left[left_slots - 1] + right[slot_count - left_slots - 1];
    if (cost < best.cost) best = {cost, left_slots};
  }
  return best;
}

void Collapse::share_out(uint32_t node, uint32_t slot_count, std::vector<uint32_t>& slots) const {
  const uint32_t left_slots = best_share(nodes_[node], slot_count).left_slots;
  for (uint32_t side = 0; side < 2; ++side) {
    const uint32_t child = nodes_[node].index + side;
    const uint32_t allowed = side == 0 ? left_slots : slot_count - left_slots;
    if (costs_[child][allowed - 1] < costs_[child][0]) {
      share_out(child, allowed, slots);
    } else {
      slots.push_back(child);
    }
  }
}

}  // namespace lambent::bake
