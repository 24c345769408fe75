// The binary tree that a wide one is made from.
#pragma once

#include <span>
#include <vector>

#include "lambent/base/bounds.hpp"
#include "lambent/kernel/geometry/primitive.hpp"

namespace lambent::bake {

/// A primitive, or the part of it within `bounds`.
struct Reference {
  Bounds bounds;
  uint32_t primitive;
};

struct BinaryNode {
  Bounds bounds;
  uint32_t leaf_count;
  /// A leaf's primitive; otherwise the first of two adjacent children, which come after this node.
  uint32_t index;

  bool is_leaf() const { return leaf_count == 1; }
};

/// Builds by the surface area heuristic, in parallel, down to one reference a leaf and no deeper
/// than `kernel::max_tree_depth`. The root is the first node. Threads change where nodes are
/// stored, never the tree's shape. There must be at least one reference.
std::vector<BinaryNode> build_binary_tree(std::span<const kernel::Primitive> primitives,
                                          std::vector<Reference> references);

}  // namespace lambent::bake
