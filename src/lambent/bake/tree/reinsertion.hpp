// Mending what a builder got wrong by deciding from the top down.
#pragma once

#include "lambent/bake/tree/binary_tree.hpp"

namespace lambent::bake {

/// Moves subtrees to where they add least area: Meister and Bittner 2018, "Parallel Reinsertion for
/// Bounding Volume Hierarchy Optimization". Only a few thousand of the largest nodes take part,
/// since they get most of the visits. A tree that is no deeper than `max_depth` stays so.
void reinsert_large_nodes(BinaryTree& tree, uint32_t max_depth);

}  // namespace lambent::bake
