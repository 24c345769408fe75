#include "lambent/bake/bvh/top_levels.hpp"

#include "lambent/bake/bvh/reinsertion.hpp"

namespace lambent::bake {

TopLevels join_clusters(std::span<const BinaryNode> clusters, std::span<const SlotCosts> costs,
                        uint32_t first_node) {
  constexpr uint32_t most_levels = 32;
  std::vector<Reference> references;
  for (const BinaryNode& cluster : clusters) {
    references.push_back({cluster.bounds, next_index(references)});
  }
  TopLevels top{build_sah(references, most_levels)};
  reinsert_large_nodes(top.nodes, most_levels);
  top.costs.resize(top.nodes.size());

  const CollapseView collapse{host_view(top.nodes), host_view(top.costs)};
  const auto complete = [&](const auto& self, uint32_t index) -> void {
    BinaryNode& node = top.nodes[index];
    if (node.is_leaf()) {
      top.costs[index] = costs[node.index];
      node = clusters[node.index];
      return;
    }
    self(self, node.index);
    self(self, node.index + 1);
    node.leaf_count = top.nodes[node.index].leaf_count + top.nodes[node.index + 1].leaf_count;
    top.costs[index] = collapse.costs_of(node);
    node.index += first_node - 1;
  };
  complete(complete, 0);
  return top;
}

}  // namespace lambent::bake
