#include "lambent/bake/bvh/collapse.hpp"

#include <tbb/parallel_invoke.h>

namespace lambent::bake {
namespace {

class NodeWriter {
 public:
  NodeWriter(const Collapse& collapse, const StubTest& is_stub)
      : collapse_(collapse), is_stub_(is_stub) {}

  Layout write_from(uint32_t root) && {
    if (!is_stub_) layout_.primitives.reserve(collapse_.nodes[root].leaf_count);
    layout_.nodes.resize(1);
    write(root, 0);
    return std::move(layout_);
  }

 private:
  bool is_stub(uint32_t binary_index) const { return is_stub_ && is_stub_(binary_index); }

  void write(uint32_t binary_index, uint32_t wide_index) {
    const uint32_t first_child = next_index(layout_.nodes);
    const uint32_t first_primitive = next_index(layout_.primitives);
    ChildSlots inner{};
    uint32_t inner_count = 0;
    kernel::Bvh8Node node = collapse_.wide_node(
        binary_index, collapse_.slots_of(binary_index),
        [&](uint32_t child) { return is_stub(child); },
        [&](uint32_t child) { inner[inner_count++] = child; },
        [&](uint32_t primitive) { layout_.primitives.push_back(primitive); });
    node.first_child = first_child;
    node.first_primitive = first_primitive;
    layout_.nodes[wide_index] = node;
    layout_.nodes.resize(layout_.nodes.size() + inner_count);
    for (uint32_t i = 0; i < inner_count; ++i) {
      if (is_stub(inner[i])) {
        layout_.stubs.push_back({first_child + i, inner[i]});
      } else {
        write(inner[i], first_child + i);
      }
    }
  }

  const Collapse& collapse_;
  const StubTest& is_stub_;
  Layout layout_;
};

}  // namespace

Collapse::Collapse(const BinaryBvh& bvh, uint32_t leaf_size) : costs_(bvh.size()) {
  nodes = host_view(bvh);
  costs = host_view(costs_);
  max_leaf_size = leaf_size;
  find_costs(0);
}

void Collapse::find_costs(uint32_t index) {
  const BinaryNode& node = nodes[index];
  if (node.leaf_count >= least_references_for_a_task) {
    tbb::parallel_invoke([&] { find_costs(node.index); }, [&] { find_costs(node.index + 1); });
  } else if (!node.is_leaf()) {
    find_costs(node.index);
    find_costs(node.index + 1);
  }
  costs_[index] = costs_of(node);
}

Layout lay_out(const Collapse& collapse, uint32_t root, const StubTest& is_stub) {
  return NodeWriter(collapse, is_stub).write_from(root);
}

}  // namespace lambent::bake
