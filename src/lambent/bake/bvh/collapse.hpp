// From a binary BVH to a BVH8, on the host.
#pragma once

#include <functional>

#include "lambent/bake/bvh/wide_nodes.hpp"

namespace lambent::bake {

/// A binary BVH on the host, with the costs that decide how it collapses.
class Collapse : public CollapseView {
 public:
  explicit Collapse(const BinaryBvh& bvh, uint32_t leaf_size = kernel::max_leaf_size);
  Collapse(const Collapse&) = delete;
  Collapse& operator=(const Collapse&) = delete;

 private:
  void find_costs(uint32_t index);

  BulkArray<SlotCosts> costs_;
};

/// A BVH8 or a treelet of one, with node and primitive indices from zero. The root is first.
struct Layout {
  /// A placeholder node, which the root of a treelet will overwrite.
  struct Stub {
    uint32_t node;
    uint32_t binary_node;
  };

  std::vector<kernel::Bvh8Node> nodes;
  std::vector<uint32_t> primitives;  ///< As the binary BVH's leaves number them.
  std::vector<Stub> stubs;
};

/// Called with a binary node that fills a child slot; return true to leave a stub there.
using StubTest = std::function<bool(uint32_t)>;

/// Lays out the subtree at a binary node, depth first.
Layout lay_out(const Collapse& collapse, uint32_t root, const StubTest& is_stub = {});

}  // namespace lambent::bake
