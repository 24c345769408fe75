// The compressed 8-wide tree that the kernel traverses.
#pragma once

#include "lambent/bake/tree/binary_tree.hpp"
#include "lambent/kernel/geometry/wide_node.hpp"

namespace lambent::bake {

/// The root is the first node. A primitive is stored once for each leaf that it is in.
struct WideTree {
  std::vector<kernel::WideNode> nodes;
  std::vector<kernel::Primitive> primitives;
};

/// Collects primitives and builds a tree over them.
class TreeBuilder {
 public:
  void add(const kernel::Primitive& primitive, const Bounds& bounds) {
    references_.push_back({bounds, static_cast<uint32_t>(primitives_.size())});
    primitives_.push_back(primitive);
  }

  /// With no primitives, the tree is one empty node.
  WideTree build() &&;

 private:
  std::vector<kernel::Primitive> primitives_;
  std::vector<Reference> references_;
};

}  // namespace lambent::bake
