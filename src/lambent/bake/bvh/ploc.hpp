// The GPU's BVH builder: Meister and Bittner 2018, "Parallel Locally-Ordered Clustering for
// Bounding Volume Hierarchy Construction" (PLOC), with the top levels from the host, and then the
// same collapse as there.
//
// It is a sequence of steps, in each of which many threads do the same to different indices. A
// `Machine` runs them, so that tests can do so without a GPU. It has:
//   void expect(bytes)                     a hint of how much the next arrays will take
//   Span<T> array<T>(count)                memory that lasts as long as the machine
//   ConstSpan<T> upload(host_span)
//   void download(span, host_span)
//   void for_each<&S::step>(count, s)      calls `s.step(i)` for each i below `count`
//   uint64_t make_running_sums(span)       each becomes the sum of those before; returns the last
//   void sort(keys, values)                by the keys, and stable; it may move both arrays
// The steps are not const, because nvcc cannot name a const method in a kernel's arguments.
#pragma once

#include <optional>

#include "lambent/bake/bvh/bvh8.hpp"
#include "lambent/bake/bvh/presplit.hpp"
#include "lambent/bake/bvh/top_levels.hpp"

namespace lambent::bake {

// nvcc cannot take a pointer to a const method as a kernel's template argument.
// NOLINTBEGIN(readability-make-member-function-const)

/// Two counts in one word, so that one pass makes the running sums of both.
struct CountPair {
  uint32_t first, second;

  static LAMBENT_PORTABLE CountPair from(uint64_t word) {
    return {static_cast<uint32_t>(word), static_cast<uint32_t>(word >> 32)};
  }
  LAMBENT_PORTABLE uint64_t word() const { return uint64_t{second} << 32 | first; }
};

/// Puts the leaves in the order of their Morton codes.
struct LeafOrder {
  /// More leaves than this in one cell are in no useful order.
  static constexpr uint32_t most_in_a_cell = 1024;

  kernel::Span<BinaryNode> leaves, sorted;
  kernel::Span<uint64_t> codes;
  kernel::Span<uint32_t> order;
  kernel::Span<uint64_t> is_crowded;

  LAMBENT_PORTABLE void gather(uint32_t i) {
    sorted[i] = leaves[order[i]];
    is_crowded[i] = i >= most_in_a_cell && codes[i] == codes[i - most_in_a_cell] ? 1 : 0;
  }
};

/// One round: clusters that are each other's nearest neighbour merge. A cluster is the root of a
/// subtree, and gets its place among the nodes only when it merges, beside its sibling.
struct Clustering {
  static constexpr uint32_t search_radius = 8;

  kernel::Span<BinaryNode> clusters, next_clusters;
  kernel::Span<uint32_t> neighbours;
  /// By cluster, and one more: whether it remains, and whether it merges. Then their running sums.
  kernel::Span<uint64_t> counts;
  kernel::Span<BinaryNode> nodes;
  kernel::Span<SlotCosts> costs;
  uint32_t cluster_count;
  uint32_t node_count = 1;  ///< The first is kept for the root.
  bool pairs_all = false;   ///< Pair clusters by index and not by distance, to be sure of progress.

  LAMBENT_PORTABLE void find_neighbour(uint32_t i) {
    const Bounds own = clusters[i].bounds;
    uint64_t best = UINT64_MAX;
    const uint32_t end = min(i + search_radius + 1, cluster_count);
    for (uint32_t other = i - min(i, search_radius); other < end; ++other) {
      // Both of a pair rank it alike. Among nearly equal areas, as in a regular grid, the pairs
      // (0, 1), (2, 3) and so on come first, so that many can merge at once.
      const uint32_t area = kernel::float_to_bits(merge(own, clusters[other].bounds).half_area());
      const uint32_t gap = max(i, other) - min(i, other);
      const uint32_t rank = (area & ~0xfffU) | (gap << 1) | (min(i, other) % 2);
      if (other != i) best = min(best, CountPair{other, rank}.word());
    }
    neighbours[i] = pairs_all ? min(i ^ 1, cluster_count - 1) : CountPair::from(best).first;
  }

  LAMBENT_PORTABLE void count(uint32_t i) {
    const uint32_t partner = i < cluster_count ? partner_of(i) : 0;
    counts[i] = CountPair{partner >= i ? 1U : 0U, partner > i ? 1U : 0U}.word();
  }

  LAMBENT_PORTABLE void merge_pair(uint32_t i) {
    const uint32_t partner = partner_of(i);
    if (partner < i) return;
    const auto [place, merges_before] = CountPair::from(counts[i]);
    BinaryNode cluster = clusters[i];
    if (partner > i)
      cluster = parent_of(cluster, clusters[partner], node_count + 2 * merges_before);
    next_clusters[place] = cluster;
  }

  LAMBENT_PORTABLE CollapseView collapse() const {
    return {{nodes.data, nodes.size}, {costs.data, costs.size}};
  }

 private:
  /// Itself, if it does not merge.
  LAMBENT_PORTABLE uint32_t partner_of(uint32_t i) const {
    return neighbours[neighbours[i]] == i ? neighbours[i] : i;
  }
  LAMBENT_PORTABLE BinaryNode parent_of(const BinaryNode& a, const BinaryNode& b,
                                        uint32_t first_child) const {
    const Bounds bounds = merge(a.bounds, b.bounds);
    // Two pieces of a triangle become one again if splitting them has saved little.
    if (a.is_leaf() && b.is_leaf() && a.index == b.index &&
        bounds.half_area() < 1.25f * (a.bounds.half_area() + b.bounds.half_area())) {
      return {bounds, 1, a.index};
    }
    put(first_child, a);
    put(first_child + 1, b);
    return {bounds, a.leaf_count + b.leaf_count, first_child};
  }
  LAMBENT_PORTABLE void put(uint32_t index, const BinaryNode& node) const {
    nodes[index] = node;
    costs[index] = collapse().costs_of(node);
  }
};

/// Hands the last clusters to `join_clusters`, and takes back what that has made.
struct Joining {
  static constexpr uint32_t most_clusters = 2048;

  Clustering last_round;
  kernel::Span<SlotCosts> cluster_costs;
  kernel::ConstSpan<BinaryNode> top_nodes{};
  kernel::ConstSpan<SlotCosts> top_costs{};

  LAMBENT_PORTABLE void find_costs(uint32_t i) {
    cluster_costs[i] = last_round.collapse().costs_of(last_round.clusters[i]);
  }

  LAMBENT_PORTABLE void put_top_node(uint32_t i) {
    const uint32_t index = i == 0 ? 0 : last_round.node_count + i - 1;
    last_round.nodes[index] = top_nodes[i];
    last_round.costs[index] = top_costs[i];
  }
};

/// Makes the BVH8 from the top down, a level at a time.
struct Widening {
  struct Plan {
    ChildSlots slots;
    uint32_t binary_node;
    uint32_t first_child, first_primitive;
  };

  CollapseView collapse;
  kernel::Span<Plan> plans;  ///< By wide node.
  /// For the level's nodes, and one more: inner children and primitives. Then their running sums.
  kernel::Span<uint64_t> counts;
  kernel::Span<uint32_t> primitives;
  kernel::Span<kernel::Bvh8Node> nodes{};
  uint32_t level_start = 0, level_end = 1;
  uint32_t primitive_count = 0;  ///< In the levels above.

  LAMBENT_PORTABLE void choose_children(uint32_t i) {
    CountPair children{};
    if (level_start + i < level_end) {
      Plan& plan = plans[level_start + i];
      if (level_start == 0) plan.binary_node = 0;
      plan.slots = collapse.slots_of(plan.binary_node);
      for (const uint32_t child : plan.slots) {
        if (child == kernel::no_index) continue;
        children.first += collapse.is_leaf(child) ? 0 : 1;
        children.second += collapse.is_leaf(child) ? collapse.nodes[child].leaf_count : 0;
      }
    }
    counts[i] = children.word();
  }

  LAMBENT_PORTABLE void place_children(uint32_t i) {
    Plan& plan = plans[level_start + i];
    const auto [nodes_before, primitives_before] = CountPair::from(counts[i]);
    uint32_t next = plan.first_child = level_end + nodes_before;
    plan.first_primitive = primitive_count + primitives_before;
    for (const uint32_t child : plan.slots) {
      if (child != kernel::no_index && !collapse.is_leaf(child)) plans[next++].binary_node = child;
    }
  }

  LAMBENT_PORTABLE void write_node(uint32_t index) {
    const Plan plan = plans[index];
    uint32_t next = plan.first_primitive;
    kernel::Bvh8Node node = collapse.wide_node(
        plan.binary_node, plan.slots, [](uint32_t) { return false; }, [](uint32_t) {},
        [&](uint32_t primitive) { primitives[next++] = primitive; });
    node.first_child = plan.first_child;
    node.first_primitive = plan.first_primitive;
    nodes[index] = node;
  }
};

template <class Machine>
class PlocBuilder {
 public:
  explicit PlocBuilder(Machine& machine) : machine_(machine) {}

  /// None if no primitive can be hit, or if the BVH would be a bad one or too deep.
  std::optional<IndexedBvh8> build(const PrimitiveList& primitives) {
    Presplit split = make_leaves(primitives);
    const uint32_t count = split.leaves.size;
    if (count == 0) return std::nullopt;
    machine_.sort(split.codes, split.order);
    const LeafOrder order{split.leaves, array<BinaryNode>(count), split.codes, split.order,
                          array<uint64_t>(count + 1)};
    machine_.template for_each<&LeafOrder::gather>(count, order);
    if (machine_.make_running_sums(order.is_crowded) > count / 8) return std::nullopt;
    return widen(cluster(order), order.is_crowded, split.order);
  }

 private:
  static constexpr uint64_t bytes_per_leaf = 296;

  template <class T>
  kernel::Span<T> array(uint32_t count) {
    return machine_.template array<T>(count);
  }

  template <class T>
  BulkArray<T> downloaded(kernel::Span<T> from) {
    BulkArray<T> values(from.size);
    touch_pages(std::as_writable_bytes(std::span(values)));
    machine_.download(from, std::span(values));
    return values;
  }

  Presplit make_leaves(const PrimitiveList& primitives) {
    const PrimitiveView host = primitives.view();
    const uint32_t size = host.size() + 1;
    machine_.expect(host.points.size * sizeof(Vec3) +
                    size * sizeof(PrimitiveView::IndexedTriangle) +
                    host.others.size * sizeof(PrimitiveView::Other) + size * 13UL);
    Presplit split{{machine_.upload(host.points), machine_.upload(host.triangles),
                    machine_.upload(host.others)},
                   MortonGrid::around(primitives.bounds()),
                   array<uint64_t>(size),
                   array<uint32_t>(size)};
    machine_.template for_each<&Presplit::find_priority>(size, split);
    const auto total = static_cast<float>(machine_.make_running_sums(split.counts));
    split.splits_per_priority =
        Presplit::budget * static_cast<float>(primitives.kept_count()) / max(total, 1.0f);
    machine_.template for_each<&Presplit::count_leaves>(size, split);
    const auto count = static_cast<uint32_t>(machine_.make_running_sums(split.counts));
    machine_.expect(count * bytes_per_leaf);
    split.leaves = array<BinaryNode>(count);
    split.codes = array<uint64_t>(count);
    split.order = array<uint32_t>(count);
    machine_.template for_each<&Presplit::make_leaf>(count, split);
    return split;
  }

  /// It reuses the arrays of `order`.
  CollapseView cluster(const LeafOrder& order) {
    const uint32_t leaf_count = order.leaves.size;
    Clustering round{order.sorted,
                     order.leaves,
                     order.order,
                     order.is_crowded,
                     array<BinaryNode>(2 * leaf_count - 1),
                     array<SlotCosts>(2 * leaf_count - 1),
                     leaf_count};
    while (round.cluster_count > Joining::most_clusters) {
      const uint32_t count = round.cluster_count;
      machine_.template for_each<&Clustering::find_neighbour>(count, round);
      machine_.template for_each<&Clustering::count>(count + 1, round);
      const auto [remaining, merges] =
          CountPair::from(machine_.make_running_sums(round.counts.part(0, count + 1)));
      machine_.template for_each<&Clustering::merge_pair>(count, round);
      std::swap(round.clusters, round.next_clusters);
      round.cluster_count = remaining;
      round.node_count += 2 * merges;
      // Clusters that grow steadily along a line would otherwise merge one at a time.
      round.pairs_all = merges < count / 64;
    }
    join(round);
    return round.collapse();
  }

  void join(const Clustering& round) {
    const uint32_t count = round.cluster_count;
    Joining joining{round, array<SlotCosts>(count)};
    machine_.template for_each<&Joining::find_costs>(count, joining);
    const TopLevels top = join_clusters(downloaded(round.clusters.part(0, count)),
                                        downloaded(joining.cluster_costs), round.node_count);
    joining.top_nodes = machine_.upload(host_view(top.nodes));
    joining.top_costs = machine_.upload(host_view(top.costs));
    machine_.template for_each<&Joining::put_top_node>(2 * count - 1, joining);
  }

  /// Both arrays are free, and have room for all leaves.
  std::optional<IndexedBvh8> widen(const CollapseView& collapse, kernel::Span<uint64_t> counts,
                                   kernel::Span<uint32_t> primitives) {
    Widening wide{collapse, array<Widening::Plan>(primitives.size), counts, primitives};
    for (uint32_t depth = 0; wide.level_start < wide.level_end; ++depth) {
      if (depth == kernel::max_bvh_depth) return std::nullopt;
      const uint32_t count = wide.level_end - wide.level_start;
      machine_.template for_each<&Widening::choose_children>(count + 1, wide);
      const auto [children, leaves] =
          CountPair::from(machine_.make_running_sums(counts.part(0, count + 1)));
      machine_.template for_each<&Widening::place_children>(count, wide);
      wide.level_start = std::exchange(wide.level_end, wide.level_end + children);
      wide.primitive_count += leaves;
    }
    wide.nodes = array<kernel::Bvh8Node>(wide.level_end);
    machine_.template for_each<&Widening::write_node>(wide.level_end, wide);
    return IndexedBvh8{downloaded(wide.nodes),
                       downloaded(primitives.part(0, wide.primitive_count))};
  }

  Machine& machine_;
};

// NOLINTEND(readability-make-member-function-const)

}  // namespace lambent::bake
