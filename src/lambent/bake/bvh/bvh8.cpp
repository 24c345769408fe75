#include "lambent/bake/bvh/bvh8.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <bit>

#include "lambent/bake/bulk_loops.hpp"
#include "lambent/bake/bvh/collapse.hpp"
#include "lambent/bake/bvh/primitive_list.hpp"
#include "lambent/bake/bvh/reinsertion.hpp"

namespace lambent::bake {
namespace {

/// Groups of nearby primitives, found by sorting their centres along a Morton curve.
class MortonClusters {
 public:
  /// Clusters have 1 to `most_members` primitives, and are the same for any number of threads.
  MortonClusters(const PrimitiveList& primitives, size_t most_members);

  size_t size() const { return runs_.size(); }

  template <class Visit>
  void for_each_member(size_t cluster, const Visit& visit) const {
    for (const Key key : runs_[cluster]) visit(primitive_of(key));
  }

 private:
  /// A Morton code in the high bits, and the primitive's index in the low `index_bits`.
  using Key = uint64_t;
  static constexpr uint32_t index_bits = 28;

  static uint32_t primitive_of(Key key) { return key % (Key{1} << index_bits); }

  void sort_into_cells(std::span<Key> keys) const;
  void divide(std::span<Key> keys, uint32_t grids_left);

  const PrimitiveList& primitives_;
  size_t most_members_;
  BulkArray<Key> keys_;
  std::vector<std::span<const Key>> runs_;
};

constexpr uint32_t cells_a_side = 1 << 12;
/// A crowded cell is subdivided by a finer grid. Three nested grids separate any two distinct
/// floats, except very near the origin.
constexpr uint32_t most_nested_grids = 3;

/// Moves bit i to place 3i.
uint64_t spread_bits(uint64_t bits) {
  bits = (bits | (bits << 16)) & 0x0000ff0000ffU;
  bits = (bits | (bits << 8)) & 0x00f00f00f00fU;
  bits = (bits | (bits << 4)) & 0x0c30c30c30c3U;
  return (bits | (bits << 2)) & 0x249249249249U;
}

MortonClusters::MortonClusters(const PrimitiveList& primitives, size_t most_members)
    : primitives_(primitives), most_members_(most_members) {
  static_assert(2 * kernel::PrimitiveTag::id_limit <= 1U << index_bits);
  append_each(keys_, primitives.size(), [](size_t index) { return index; });
  if (!keys_.empty()) divide(keys_, most_nested_grids);
}

void MortonClusters::sort_into_cells(std::span<Key> keys) const {
  const auto centre = [&](Key key) { return primitives_.bounds(primitive_of(key)).centre(); };
  const Bounds centres = bounds_of_each(keys.size(), [&](size_t i) { return centre(keys[i]); });
  // Cells are cubes, so that the clusters of a flat scene are not slivers.
  const float per_unit = cells_a_side / max(max_component(centres.size()), 1e-30f);
  for_each_index(keys.size(), [&](size_t i) {
    const Vec3 place = (centre(keys[i]) - centres.low) * per_unit;
    Key cell = 0;
    for (int axis = 0; axis < 3; ++axis) {
      cell |= spread_bits(static_cast<uint32_t>(clamp(place[axis], 0.0f, cells_a_side - 1.0f)))
              << axis;
    }
    keys[i] = (cell << index_bits) | primitive_of(keys[i]);
  });
  tbb::parallel_sort(keys.begin(), keys.end());
}

void MortonClusters::divide(std::span<Key> keys, uint32_t grids_left) {
  if (keys.size() <= most_members_) {
    runs_.emplace_back(keys);
    return;
  }
  const Key differences = keys.front() ^ keys.back();
  if (differences >> index_bits == 0 && grids_left > 0) {
    sort_into_cells(keys);
    return divide(keys, grids_left - 1);
  }
  // Once the grids are used up, this splits by primitive index, which is as good as any split.
  const Key bit = std::bit_floor(differences);
  const auto second =
      std::partition_point(keys.begin(), keys.end(), [&](Key key) { return (key & bit) == 0; });
  divide({keys.begin(), second}, grids_left);
  divide({second, keys.end()}, grids_left);
}

/// A treelet is a subtree that one thread builds. One of this size fits in a core's cache.
constexpr uint32_t max_treelet_size = 2048;
constexpr uint32_t max_treelet_depth = 24;

/// A BVH8 whose treelets were laid out in parallel. Treelet i goes at stub i of the top levels.
struct PartitionedBvh {
  Layout top{.nodes = {kernel::Bvh8Node{}}};
  std::vector<Layout> treelets;
};

Bvh8 assemble(const PartitionedBvh& parts, const PrimitiveList& primitives) {
  struct Place {
    uint32_t root;
    uint32_t node_offset;  ///< Added to the index of every node but the root.
    uint32_t first_primitive;
  };
  std::vector<Place> places;
  size_t node_count = parts.top.nodes.size();
  size_t primitive_count = parts.top.primitives.size();
  for (const Layout& treelet : parts.treelets) {
    places.push_back({parts.top.stubs[places.size()].node, static_cast<uint32_t>(node_count - 1),
                      static_cast<uint32_t>(primitive_count)});
    node_count += treelet.nodes.size() - 1;
    primitive_count += treelet.primitives.size();
  }

  Bvh8 bvh{BulkArray<kernel::Bvh8Node>(node_count), BulkArray<kernel::Primitive>(primitive_count)};
  const auto put = [&](const Layout& piece, Place place) {
    for (uint32_t i = 0; i < piece.nodes.size(); ++i) {
      kernel::Bvh8Node& node = bvh.nodes[i == 0 ? place.root : place.node_offset + i];
      node = piece.nodes[i];
      node.first_child += place.node_offset;
      node.first_primitive += place.first_primitive;
    }
    for (uint32_t i = 0; i < piece.primitives.size(); ++i) {
      bvh.primitives[place.first_primitive + i] = primitives[piece.primitives[i]];
    }
  };
  put(parts.top, {});
  tbb::parallel_for(size_t{0}, places.size(), [&](size_t i) { put(parts.treelets[i], places[i]); });
  return bvh;
}

/// Widens each leaf's box by its primitive's tolerance, and the boxes above it to match.
void allow_for_tolerances(BinaryBvh& bvh, const PrimitiveList& primitives, uint32_t index = 0) {
  BinaryNode& node = bvh[index];
  if (node.is_leaf()) {
    const Vec3 tolerance = Vec3::all(primitives.tolerance(node.index));
    node.bounds = {node.bounds.low - tolerance, node.bounds.high + tolerance};
    return;
  }
  const auto left = [&] { allow_for_tolerances(bvh, primitives, node.index); };
  const auto right = [&] { allow_for_tolerances(bvh, primitives, node.index + 1); };
  if (node.leaf_count > max_treelet_size) {
    tbb::parallel_invoke(left, right);
  } else {
    left();
    right();
  }
  node.bounds = merge(bvh[node.index].bounds, bvh[node.index + 1].bounds);
}

/// The best BVH to trace: SAH with spatial splits (Stich et al. 2009), then reinsertion.
PartitionedBvh build_sbvh(const PrimitiveList& primitives) {
  BulkArray<Reference> references;
  references.reserve(primitives.size());
  for (uint32_t i = 0; i < primitives.size(); ++i) {
    if (primitives.can_be_hit(i)) references.push_back({primitives.bounds(i), i});
  }
  if (references.empty()) return {};
  BinaryBvh binary = build_sah(references, kernel::max_bvh_depth, &primitives);
  reinsert_large_nodes(binary, kernel::max_bvh_depth);
  allow_for_tolerances(binary, primitives);
  const Collapse collapse(binary);
  PartitionedBvh parts{lay_out(collapse, 0, [&](uint32_t node) {
    return binary[node].leaf_count <= max_treelet_size && !collapse.is_leaf(node);
  })};
  parts.treelets.resize(parts.top.stubs.size());
  tbb::parallel_for(size_t{0}, parts.treelets.size(), [&](size_t i) {
    parts.treelets[i] = lay_out(collapse, parts.top.stubs[i].binary_node);
  });
  return parts;
}

struct Treelet {
  Layout layout;  ///< It may have no nodes.
  Bounds bounds;
  /// Primitives larger than their cluster, such as a floor. They go to the top levels, because they
  /// would inflate every box of the treelet.
  std::vector<Reference> oversized;
};

Treelet build_treelet(const PrimitiveList& primitives, const MortonClusters& clusters,
                      size_t cluster) {
  BulkArray<Reference> references;
  references.reserve(max_treelet_size);
  Bounds centres;
  clusters.for_each_member(cluster, [&](uint32_t primitive) {
    if (!primitives.can_be_hit(primitive)) return;
    references.push_back({primitives.bounds(primitive), primitive});
    centres.extend(references.back().bounds.centre());
  });
  Treelet treelet;
  const float extent = max_component(centres.size());
  std::erase_if(references, [&](const Reference& reference) {
    const bool is_oversized = max_component(reference.bounds.size()) > extent;
    if (is_oversized) treelet.oversized.push_back(reference);
    return is_oversized;
  });
  if (references.empty()) return treelet;
  BinaryBvh binary = build_midpoint(references, max_treelet_depth);
  allow_for_tolerances(binary, primitives);
  treelet.layout = lay_out(Collapse(binary), 0);
  treelet.bounds = binary[0].bounds;
  return treelet;
}

/// The fastest BVH to build, after Pantaleoni and Luebke 2010, "HLBVH": midpoint splits within
/// Morton clusters, and the SAH only for the top levels.
PartitionedBvh build_hlbvh(const PrimitiveList& primitives) {
  const MortonClusters clusters(primitives, max_treelet_size);
  std::vector<Treelet> treelets(clusters.size());
  tbb::parallel_for(size_t{0}, treelets.size(),
                    [&](size_t i) { treelets[i] = build_treelet(primitives, clusters, i); });

  // In the top levels, treelets are numbered after the primitives.
  const uint32_t first_treelet = primitives.size();
  std::vector<Reference> references;
  for (uint32_t i = 0; i < treelets.size(); ++i) {
    const Treelet& treelet = treelets[i];
    if (!treelet.layout.nodes.empty()) references.push_back({treelet.bounds, first_treelet + i});
    references.insert(references.end(), treelet.oversized.begin(), treelet.oversized.end());
  }
  if (references.empty()) return {};
  BinaryBvh top = build_sah(references, kernel::max_bvh_depth - max_treelet_depth);
  allow_for_tolerances(top, primitives);
  PartitionedBvh parts{lay_out(Collapse(top, 1), 0, [&](uint32_t node) {
    return top[node].is_leaf() && top[node].index >= first_treelet;
  })};
  for (const Layout::Stub stub : parts.top.stubs) {
    parts.treelets.push_back(
        std::move(treelets[top[stub.binary_node].index - first_treelet].layout));
  }
  return parts;
}

}  // namespace

Bvh8 with_primitives(IndexedBvh8 bvh, const PrimitiveList& primitives) {
  Bvh8 whole{std::move(bvh.nodes)};
  append_each(whole.primitives, bvh.primitives.size(),
              [&](size_t i) { return primitives[bvh.primitives[i]]; });
  return whole;
}

Bvh8 build_bvh(const PrimitiveList& primitives, BuildEffort effort) {
  return assemble(effort == BuildEffort::quick ? build_hlbvh(primitives) : build_sbvh(primitives),
                  primitives);
}

}  // namespace lambent::bake
