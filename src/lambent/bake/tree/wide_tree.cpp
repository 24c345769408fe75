#include "lambent/bake/tree/wide_tree.hpp"

#include <bit>

#include "lambent/bake/array.hpp"
#include "lambent/bake/tree/collapse.hpp"

namespace lambent::bake {
namespace {

using kernel::no_index;
using kernel::node_width;
using kernel::WideNode;
using Slots = std::array<uint32_t, node_width>;

/// Puts each child in the slot whose corner it leans towards, the most decided ones first.
Slots arrange(std::span<const BinaryNode> nodes, std::vector<uint32_t> children, Vec3 centre) {
  Slots slots;
  slots.fill(no_index);
  const Bounds corners{Vec3::all(-1), Vec3::all(1)};
  while (!children.empty()) {
    auto best_child = children.begin();
    int best_slot = 0;
    float best_lean = -infinity;
    for (auto child = children.begin(); child != children.end(); ++child) {
      const Vec3 offset = nodes[*child].bounds.centre() - centre;
      for (int slot = 0; slot < int{node_width}; ++slot) {
        const float lean = dot(offset, corners.corner(slot));
        if (slots[slot] == no_index && lean > best_lean) {
          best_child = child;
          best_slot = slot;
          best_lean = lean;
        }
      }
    }
    slots[best_slot] = *best_child;
    children.erase(best_child);
  }
  return slots;
}

/// Lays a grid of 255 steps over the bounds.
void set_grid(WideNode& node, const Bounds& bounds) {
  // A flat node keeps some thickness, which the box test's allowance for rounding scales with.
  const float least_size = max(max_component(bounds.size()) * 0x1p-12f, 1e-20f);
  const auto step_bits = [&](int axis) {
    const float step = max(bounds.size()[axis], least_size) * (1.0001f / 255);
    return (std::bit_cast<uint32_t>(step) + 0xffff) & 0xffff0000;
  };
  node.grid_origin = bounds.low;
  node.step_xy = step_bits(0) | (step_bits(1) >> 16);
  node.step_z = std::bit_cast<float>(step_bits(2));
}

/// Rounds outwards to the grid.
void set_slot_bounds(WideNode& node, uint32_t slot, const Bounds& bounds) {
  const Vec3d origin = to_double(node.grid_origin);
  const Vec3d low = (to_double(bounds.low) - origin) / to_double(node.grid_step());
  const Vec3d high = (to_double(bounds.high) - origin) / to_double(node.grid_step());
  const uint32_t shift = 8 * (slot % 4);
  for (int axis = 0; axis < 3; ++axis) {
    node.planes[axis].low[slot / 4] |= static_cast<uint32_t>(std::floor(low[axis])) << shift;
    node.planes[axis].high[slot / 4] |= static_cast<uint32_t>(std::ceil(high[axis])) << shift;
  }
}

/// Writes nodes depth first. Their order follows from the binary tree's shape alone.
class Writer {
 public:
  Writer(std::span<const BinaryNode> nodes, std::span<const kernel::Primitive> primitives)
      : nodes_(nodes), primitives_(primitives), collapse_(nodes) {}

  WideTree write_all() && {
    tree_.primitives.reserve(nodes_[0].leaf_count);
    tree_.nodes.resize(1);
    write(0, 0);
    return std::move(tree_);
  }

 private:
  void write(uint32_t binary_index, uint32_t wide_index) {
    const Bounds& bounds = nodes_[binary_index].bounds;
    const Slots slots = arrange(nodes_, collapse_.slots(binary_index), bounds.centre());
    WideNode node{};
    set_grid(node, bounds);
    node.first_child = next_index(tree_.nodes);
    node.first_primitive = next_index(tree_.primitives);

    std::vector<uint32_t> children;
    for (uint32_t slot = 0; slot < node_width; ++slot) {
      if (slots[slot] == no_index) continue;
      const BinaryNode& child = nodes_[slots[slot]];
      set_slot_bounds(node, slot, child.bounds);
      if (collapse_.is_leaf(slots[slot])) {
        node.contents |= ((1U << child.leaf_count) - 1) << (slot * kernel::max_leaf_size);
        write_primitives(child);
      } else {
        node.contents |= 1U << (kernel::first_node_bit + slot);
        children.push_back(slots[slot]);
      }
    }
    tree_.nodes[wide_index] = node;
    tree_.nodes.resize(tree_.nodes.size() + children.size());
    for (uint32_t i = 0; i < children.size(); ++i) write(children[i], node.first_child + i);
  }

  void write_primitives(const BinaryNode& node) {
    if (node.is_leaf()) {
      tree_.primitives.push_back(primitives_[node.index]);
    } else {
      write_primitives(nodes_[node.index]);
      write_primitives(nodes_[node.index + 1]);
    }
  }

  std::span<const BinaryNode> nodes_;
  std::span<const kernel::Primitive> primitives_;
  Collapse collapse_;
  WideTree tree_;
};

}  // namespace

WideTree TreeBuilder::build() && {
  if (references_.empty()) return {.nodes = {WideNode{}}};
  const std::vector<BinaryNode> binary = build_binary_tree(primitives_, std::move(references_));
  return Writer(binary, primitives_).write_all();
}

}  // namespace lambent::bake
