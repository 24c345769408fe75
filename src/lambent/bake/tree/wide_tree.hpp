// The compressed 8-wide tree that the kernel traverses.
#pragma once

#include "lambent/bake/tree/primitive_list.hpp"
#include "lambent/scene/settings.hpp"

namespace lambent::bake {

/// The root is the first node. A primitive is stored once for each leaf that it is in.
struct WideTree {
  BulkArray<kernel::WideNode> nodes;
  BulkArray<kernel::Primitive> primitives;
};

/// No deeper than `kernel::max_tree_depth`, and the same for any number of threads. With nothing
/// that can be hit, it is one empty node. Any effort but `quick` is thorough.
WideTree build_tree(const PrimitiveList& primitives, BuildEffort effort);

}  // namespace lambent::bake
