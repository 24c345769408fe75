// The compressed 8-wide BVH that the kernel traverses.
#pragma once

#include "lambent/bake/bvh/primitive_list.hpp"
#include "lambent/scene/settings.hpp"

namespace lambent::bake {

/// The root is the first node. A primitive is stored once for each leaf that it is in.
struct Bvh8 {
  BulkArray<kernel::Bvh8Node> nodes;
  BulkArray<kernel::Primitive> primitives;
};

/// The same, with each primitive as its index in the list.
struct IndexedBvh8 {
  BulkArray<kernel::Bvh8Node> nodes;
  BulkArray<uint32_t> primitives;
};

Bvh8 with_primitives(IndexedBvh8 bvh, const PrimitiveList& primitives);

/// Builds an HLBVH for `BuildEffort::quick`, and otherwise an SBVH. The result is no deeper than
/// `kernel::max_bvh_depth`, and the same for any number of threads. If no primitive can be hit, it
/// is one empty node.
Bvh8 build_bvh(const PrimitiveList& primitives, BuildEffort effort);

}  // namespace lambent::bake
