// Joining the last clusters of a bottom-up build on the host. They are too few to fill a GPU, and
// most of a ray's steps are among them, where the SAH from the top down does better.
#pragma once

#include "lambent/bake/bvh/wide_nodes.hpp"

namespace lambent::bake {

/// The root comes first. The others are numbered as if the second were at `first_node`.
struct TopLevels {
  BinaryBvh nodes;
  BulkArray<SlotCosts> costs;
};

/// `costs` are those of the clusters, of which there must be one at least.
TopLevels join_clusters(std::span<const BinaryNode> clusters, std::span<const SlotCosts> costs,
                        uint32_t first_node);

}  // namespace lambent::bake
