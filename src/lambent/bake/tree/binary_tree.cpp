#include "lambent/bake/tree/binary_tree.hpp"

#include <tbb/concurrent_vector.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <bit>

#include "lambent/bake/tree/splits.hpp"
#include "lambent/kernel/geometry/wide_node.hpp"

namespace lambent::bake {
namespace {

/// A spatial split is tried where the halves of the best object split overlap by this share of the
/// scene's area.
constexpr float least_overlap = 1e-5f;
constexpr size_t least_references_for_a_task = 1024;

Bounds bounds_of(std::span<const Reference> references) {
  Bounds bounds;
  for (const Reference& reference : references) bounds.extend(reference.bounds);
  return bounds;
}

/// The references of a subtree that is still to be built.
struct Part {
  std::span<Reference> references;
  Bounds bounds;

  static Part of(std::span<Reference> references) { return {references, bounds_of(references)}; }
  double cost() const {
    return double{bounds.half_area()} * static_cast<double>(references.size());
  }
};

class Builder {
 public:
  Builder(std::span<const kernel::Primitive> primitives, const Bounds& scene)
      : primitives_(primitives), least_overlap_area_(scene.half_area() * least_overlap) {}

  /// `spare` is how many references spatial splits may add within the subtree.
  BinaryNode build(const Part& part, size_t spare, uint32_t depth) {
    const std::span<Reference> references = part.references;
    if (references.size() == 1) return {part.bounds, 1, references[0].primitive};

    // Halving from here on is what guarantees the depth, whatever the input.
    const bool must_halve = depth + std::bit_width(references.size() - 1) >= kernel::max_tree_depth;
    const Split object =
        must_halve || references.size() == 2 ? Split{} : find_object_split(references);
    if (object.cost == infinity) return halve(part, spare, depth);

    const Bounds overlap = intersection(object.left.bounds, object.right.bounds);
    if (spare > 0 && !overlap.empty() && overlap.half_area() > least_overlap_area_) {
      const Split spatial = find_spatial_split(primitives_, references, part.bounds);
      if (spatial.cost < object.cost) {
        Halves halves = apply_spatial_split(spatial, primitives_, references);
        const size_t total = halves.left.size() + halves.right.size();
        if (!halves.left.empty() && !halves.right.empty() && total <= references.size() + spare) {
          return join(Part::of(halves.left), Part::of(halves.right),
                      references.size() + spare - total, depth);
        }
      }
    }
    apply_object_split(object, references);
    return join({references.first(object.left.count), object.left.bounds},
                {references.last(object.right.count), object.right.bounds}, spare, depth);
  }

  std::vector<BinaryNode> finish(const BinaryNode& root) {
    nodes_[0] = root;
    return {nodes_.begin(), nodes_.end()};
  }

 private:
  BinaryNode halve(const Part& part, size_t spare, uint32_t depth) {
    const Vec3 size = part.bounds.size();
    const int axis = size.x > max(size.y, size.z) ? 0 : (size.y > size.z ? 1 : 2);
    const std::span<Reference> references = part.references;
    const std::span<Reference> right = references.subspan(references.size() / 2);
    std::ranges::nth_element(references, right.begin(), {}, [&](const Reference& reference) {
      return reference.bounds.centre()[axis];
    });
    return join(Part::of(references.first(references.size() / 2)), Part::of(right), spare, depth);
  }

  BinaryNode join(const Part& left, const Part& right, size_t spare, uint32_t depth) {
    // Spare references are shared out now, and not taken from a pool, so threads cannot matter.
    const size_t count = left.references.size() + right.references.size();
    const double by_count =
        static_cast<double>(left.references.size()) / static_cast<double>(count);
    const double by_cost = left.cost() / max(left.cost() + right.cost(), 1e-300);
    const auto left_spare =
        static_cast<size_t>(static_cast<double>(spare) * (by_count + by_cost) / 2);

    const auto children = nodes_.grow_by(2);
    const auto build_left = [&] { children[0] = build(left, left_spare, depth + 1); };
    const auto build_right = [&] { children[1] = build(right, spare - left_spare, depth + 1); };
    if (count >= least_references_for_a_task) {
      tbb::parallel_invoke(build_left, build_right);
    } else {
      build_left();
      build_right();
    }
    return {merge(children[0].bounds, children[1].bounds),
            children[0].leaf_count + children[1].leaf_count,
            static_cast<uint32_t>(children - nodes_.begin())};
  }

  std::span<const kernel::Primitive> primitives_;
  float least_overlap_area_;
  tbb::concurrent_vector<BinaryNode> nodes_{BinaryNode{}};
};

}  // namespace

std::vector<BinaryNode> build_binary_tree(std::span<const kernel::Primitive> primitives,
                                          std::vector<Reference> references) {
  const Part all = Part::of(references);
  Builder builder(primitives, all.bounds);
  const BinaryNode root = builder.build(all, references.size(), 0);
  references = {};
  return builder.finish(root);
}

}  // namespace lambent::bake
