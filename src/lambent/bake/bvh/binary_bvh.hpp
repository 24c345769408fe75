// Top-down builders of the binary BVH, which collapse.hpp then turns into a BVH8.
#pragma once

#include <span>

#include "lambent/bake/bvh/primitive_list.hpp"

namespace lambent::bake {

/// A primitive, or after a spatial split the part of it within `bounds`.
struct Reference {
  Bounds bounds;
  uint32_t primitive;
};

struct BinaryNode {
  Bounds bounds;
  uint32_t leaf_count;
  /// A leaf's primitive; otherwise the first of two adjacent children.
  uint32_t index;

  LAMBENT_PORTABLE bool is_leaf() const { return leaf_count == 1; }
};

/// The root is the first node, and each leaf has one reference. Elements that cannot be reached
/// from the root are undefined.
using BinaryBvh = BulkArray<BinaryNode>;

/// Smaller subtrees are not worth handing to another thread.
inline constexpr size_t least_references_for_a_task = 1024;

// Both builders need at least one reference, reorder them, and go no deeper than `max_depth`.

/// Binned SAH build, in parallel, with the same result for any number of threads. With `primitives`
/// it is an SBVH: it also makes spatial splits, which may up to double the references.
BinaryBvh build_sah(std::span<Reference> references, uint32_t max_depth,
                    const PrimitiveList* primitives = nullptr);

/// Splits at the midpoint of the centroids' longest axis. Much faster than evaluating the SAH.
BinaryBvh build_midpoint(std::span<Reference> references, uint32_t max_depth);

}  // namespace lambent::bake
