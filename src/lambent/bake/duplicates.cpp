#include "lambent/bake/duplicates.hpp"

#include <algorithm>

#include "lambent/bake/equal_keys.hpp"

namespace lambent::bake {
namespace {

using Corners = std::array<Vec3, 3>;

/// Judges a triangle against the earlier ones that have its vertices.
class CopyJudge {
 public:
  CopyJudge(PrimitiveList& tree, Geometry& geometry)
      : tree_(tree), geometry_(geometry), next_kept_(tree.triangle_count(), kernel::no_index) {}

  /// `first` is the lowest of them, and each comes here in turn.
  void judge(uint32_t first, uint32_t copy) {
    uint32_t same_way = 0;
    uint32_t same_material = 0;
    uint32_t last = first;
    std::optional<uint32_t> opposite;
    for (uint32_t kept = first; kept != kernel::no_index; kept = next_kept_[kept]) {
      last = kept;
      const std::optional<uint32_t> turn = turn_between(tree_.corners(kept), tree_.corners(copy));
      if (!turn) {
        opposite = opposite.value_or(kept);
        note_twin(kept, copy);
        continue;
      }
      ++same_way;
      if (shape_of(kept).material == shape_of(copy).material) ++same_material;
      if (looks_the_same(kept, copy, *turn)) return drop(copy);
    }
    if (same_way >= most_copies || same_material >= most_copies_of_a_material) return drop(copy);
    next_kept_[last] = copy;
    if (opposite) note_twin(copy, *opposite);
  }

 private:
  /// Which corner of `b` is the first of `a`, if they go round the same way.
  static std::optional<uint32_t> turn_between(const Corners& a, const Corners& b) {
    const auto turn = static_cast<uint32_t>(std::ranges::find(b, a[0]) - b.begin());
    return b[(turn + 1) % 3] == a[1] ? std::optional(turn) : std::nullopt;
  }

  const kernel::Face& face_of(uint32_t triangle) const {
    return geometry_.arrays.faces[tree_.face(triangle)];
  }
  const kernel::ShapeRecord& shape_of(uint32_t triangle) const {
    return geometry_.arrays.shapes[face_of(triangle).shape];
  }

  /// Whether they are of one mesh, and nothing that alpha can depend on differs between them.
  bool looks_the_same(uint32_t a, uint32_t b, uint32_t turn) const {
    const auto agree = [&](const auto& values, uint32_t first) {
      for (uint32_t corner = 0; first != kernel::no_index && corner < 3; ++corner) {
        if (values[first + face_of(a).vertices[corner]] !=
            values[first + face_of(b).vertices[(corner + turn) % 3]]) {
          return false;
        }
      }
      return true;
    };
    const kernel::ShapeRecord& shape = shape_of(a);
    return face_of(a).shape == face_of(b).shape && agree(geometry_.arrays.uvs, shape.uvs) &&
           agree(geometry_.arrays.uvs, shape.second_uvs) &&
           agree(geometry_.arrays.colors, shape.colors);
  }

  void drop(uint32_t triangle) {
    geometry_.repeats[tree_.face(triangle)].is_dropped = 1;
    tree_.drop(triangle);
  }

  void note_twin(uint32_t triangle, uint32_t twin) {
    Repeat& repeat = geometry_.repeats[tree_.face(triangle)];
    if (repeat.is_exact_twin == 0) repeat = {.is_exact_twin = 1, .twin_shape = face_of(twin).shape};
  }

  PrimitiveList& tree_;
  Geometry& geometry_;
  std::vector<uint32_t> next_kept_;  ///< By triangle: those with the same vertices form a list.
};

}  // namespace

void find_duplicate_triangles(PrimitiveList& tree, Geometry& geometry) {
  const BulkArray<uint32_t> firsts = first_of_equals(
      tree.triangle_count(),
      [&](uint32_t triangle) {
        const auto [a, b, c] = tree.corners(triangle);
        return hash_of(a) + hash_of(b) + hash_of(c);
      },
      [&](uint32_t a, uint32_t b) {
        return std::ranges::is_permutation(tree.corners(a), tree.corners(b));
      });
  std::optional<CopyJudge> judge;
  for (uint32_t triangle = 0; triangle < firsts.size(); ++triangle) {
    if (firsts[triangle] == triangle || !tree.can_be_hit(triangle)) continue;
    if (!judge) judge.emplace(tree, geometry);
    judge->judge(firsts[triangle], triangle);
  }
}

std::vector<bool> find_duplicate_instances(const Scene& scene) {
  const std::vector<Instance>& all = scene.instances;
  const BulkArray<uint32_t> firsts = first_of_equals(
      all.size(), [&](uint32_t i) { return scramble(hash_of(all[i].transform) + all[i].mesh); },
      [&](uint32_t a, uint32_t b) {
        return all[a].mesh == all[b].mesh && all[a].transform == all[b].transform;
      });
  std::vector<bool> is_duplicate(all.size());
  for (size_t i = 0; i < all.size(); ++i) is_duplicate[i] = firsts[i] != i;
  return is_duplicate;
}

uint64_t hash_of(const Transform& transform) {
  uint64_t hash = 0;
  for (const Vec3d column :
       {transform.x_axis, transform.y_axis, transform.z_axis, transform.origin}) {
    for (int row = 0; row < 3; ++row)
      hash = scramble(hash + std::bit_cast<uint64_t>(column[row] + 0.0));
  }
  return hash;
}

}  // namespace lambent::bake
