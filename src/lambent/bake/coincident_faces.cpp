#include "lambent/bake/coincident_faces.hpp"

#include <algorithm>
#include <atomic>
#include <bit>

#include "lambent/bake/bulk_loops.hpp"
#include "lambent/kernel/span.hpp"

namespace lambent::bake {
namespace {

/// The finalizer of SplitMix64: a bijection in which every bit affects every other.
inline uint64_t scramble(uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31);
}

/// Equal points have equal hashes, even with 0 and -0.
inline uint64_t hash_of_point(Vec3 point) {
  const auto bits = [](float x) -> uint64_t { return std::bit_cast<uint32_t>(x + 0.0f); };
  return scramble(scramble((bits(point.x) << 32 | bits(point.y)) + 1) + bits(point.z));
}

/// For each index below `count`, the lowest index that `is_equal` to it, which may be itself. Runs
/// in parallel, with the same result for any number of threads.
template <class Hash, class IsEqual>
BulkArray<uint32_t> first_of_equals(size_t count, const Hash& hash, const IsEqual& is_equal) {
  BulkArray<uint32_t> hashes;
  append_each(hashes, count, [&](size_t index) {
    return static_cast<uint32_t>(hash(static_cast<uint32_t>(index)));
  });
  // A lock-free hash table with open addressing. Each slot ends up with its key's lowest index.
  BulkArray<uint32_t> table;
  append_each(table, std::bit_ceil(2 * count), [](size_t) { return kernel::no_index; });
  const size_t mask = table.size() - 1;
  const auto slot_of = [&](size_t wide_index) {
    const auto index = static_cast<uint32_t>(wide_index);
    // Nearly every access misses the cache, and atomics would wait for each miss in turn.
    __builtin_prefetch(&table[hashes[min(wide_index + 16, count - 1)] & mask], 1);
    for (size_t slot = hashes[index] & mask;; slot = (slot + 1) & mask) {
      const std::atomic_ref<uint32_t> entry(table[slot]);
      uint32_t held = kernel::no_index;
      if (entry.compare_exchange_strong(held, index, std::memory_order_relaxed)) return slot;
      if (hashes[held] != hashes[index] || !is_equal(held, index)) continue;
      while (index < held && !entry.compare_exchange_weak(held, index, std::memory_order_relaxed)) {
      }
      return slot;
    }
  };
  BulkArray<uint32_t> firsts;
  append_each(firsts, count, [&](size_t index) { return static_cast<uint32_t>(slot_of(index)); });
  for_each_index(count, [&](size_t index) { firsts[index] = table[firsts[index]]; });
  return firsts;
}

using Corners = std::array<Vec3, 3>;

/// Snaps the corners to a grid that is much coarser than rounding error and much finer than the
/// triangle. Near-duplicates then fall into a few groups, and neighbours never share one.
Corners on_grid(const Corners& corners) {
  const auto [a, b, c] = corners;
  const float reach = max_component(max(abs(a), max(abs(b), abs(c))));
  const float shortest =
      min(max_component(abs(b - a)), min(max_component(abs(c - b)), max_component(abs(a - c))));
  // The odd factors and offset keep round coordinates away from cell boundaries.
  const float wanted = max(min(reach * 2.3e-5f, shortest * 4.7e-3f), 1e-30f);
  const float per_step = 1 / std::bit_cast<float>(std::bit_cast<uint32_t>(wanted) & 0x7f800000);
  const auto snap = [&](Vec3 point) {
    const Vec3 steps = point * per_step + Vec3::all(0.37f);
    return Vec3{std::floor(steps.x), std::floor(steps.y), std::floor(steps.z)} / per_step;
  };
  return {snap(a), snap(b), snap(c)};
}

/// Decides whether to keep a triangle, given the earlier ones with nearly the same vertices.
class DuplicateFilter {
 public:
  DuplicateFilter(PrimitiveList& primitives, std::span<const Material> materials,
                  Geometry& geometry)
      : primitives_(primitives),
        materials_(materials),
        geometry_(geometry),
        next_kept_(primitives.triangle_count(), kernel::no_index) {}

  /// Call in increasing order of `copy`. `first` is the lowest index in its group.
  void add(uint32_t first, uint32_t copy) {
    const Corners corners = primitives_.corners(copy);
    const Corners snapped = on_grid(corners);
    uint32_t rivals = 0;
    uint32_t same_material = 0;
    uint32_t last = first;
    std::optional<uint32_t> twin;
    for (uint32_t kept = first; kept != kernel::no_index; kept = next_kept_[kept]) {
      last = kept;
      const bool is_exact = std::ranges::is_permutation(primitives_.corners(kept), corners);
      const std::optional<uint32_t> turn =
          turn_between(on_grid(primitives_.corners(kept)), snapped);
      if (turn) {
        if (is_exact && looks_the_same(kept, copy, *turn)) return drop(copy);
        rivals += is_overlay(kept) == is_overlay(copy) ? 1 : 0;
        same_material += shape_of(kept).material == shape_of(copy).material ? 1 : 0;
      } else if (is_exact) {
        twin = twin.value_or(kept);
      }
    }
    if (rivals >= most_copies || same_material >= most_copies_of_a_material) return drop(copy);
    next_kept_[last] = copy;
    if (!twin) return;
    note_twin(copy, *twin);
    for (uint32_t kept = first; kept != copy; kept = next_kept_[kept]) {
      if (std::ranges::is_permutation(primitives_.corners(kept), corners) &&
          !turn_between(primitives_.corners(kept), corners)) {
        note_twin(kept, copy);
      }
    }
  }

 private:
  /// The corner of `b` that matches `a[0]`, if the two have the same winding.
  static std::optional<uint32_t> turn_between(const Corners& a, const Corners& b) {
    const auto turn = static_cast<uint32_t>(std::ranges::find(b, a[0]) - b.begin());
    return b[(turn + 1) % 3] == a[1] ? std::optional(turn) : std::nullopt;
  }

  bool is_overlay(uint32_t triangle) const {
    const Material& material = materials_[shape_of(triangle).material];
    return material.emits() || material.has_alpha();
  }
  const kernel::Face& face_of(uint32_t triangle) const {
    return geometry_.arrays.faces[primitives_.face(triangle)];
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
    geometry_.repeats[primitives_.face(triangle)].is_dropped = 1;
    primitives_.drop(triangle);
  }

  void note_twin(uint32_t triangle, uint32_t twin) {
    Repeat& repeat = geometry_.repeats[primitives_.face(triangle)];
    if (repeat.is_exact_twin == 0)
      repeat = {.is_exact_twin = 1, .twin_face = primitives_.face(twin)};
  }

  PrimitiveList& primitives_;
  std::span<const Material> materials_;
  Geometry& geometry_;
  std::vector<uint32_t> next_kept_;  ///< By triangle: those with the same vertices form a list.
};

/// Sums over a patch's triangles, which do not depend on their order.
struct PatchSums {
  double area = 0;
  double volume = 0;  ///< The signed volume of the cone from the origin.
  /// A hash of the boundary: each edge adds a term whose sign follows its direction. Inner edges
  /// cancel, so a closed patch has 0, and a reversed patch has the negative.
  uint64_t outline = 0;
  uint32_t triangle_hash = 0;
  float tolerance = 0;  ///< The largest of its triangles'.
  uint32_t first_face = 0;
  bool has_exact_twins_only = true;

  void add(const std::array<Vec3, 3>& corners, float its_tolerance) {
    const Vec3d a = to_double(corners[0]);
    const Vec3d area_vector = cross(to_double(corners[1]) - a, to_double(corners[2]) - a);
    area += length(area_vector) / 2;
    volume += dot(a, area_vector) / 6;
    const std::array hashes{hash_of_point(corners[0]), hash_of_point(corners[1]),
                            hash_of_point(corners[2])};
    for (size_t i = 0; i < 3; ++i) {
      const uint64_t from = hashes[i];
      const uint64_t to = hashes[(i + 1) % 3];
      outline += from * std::rotl(to, 32) - to * std::rotl(from, 32);
    }
    triangle_hash += static_cast<uint32_t>(scramble(hashes[0] + hashes[1] + hashes[2]));
    tolerance = max(tolerance, its_tolerance);
  }

  /// Whether the two make a closed surface with nothing inside.
  bool is_back_of(const PatchSums& other) const {
    return outline + other.outline == 0 &&
           std::abs(volume + other.volume) <= (area + other.area) * max(tolerance, other.tolerance);
  }
};

/// The patches of one mesh.
struct MeshPatches {
  BulkArray<uint32_t> of_triangle;  ///< `no_index` for a triangle that cannot be hit.
  std::vector<PatchSums> sums;
};

/// Union-find over a mesh's points, in which equal positions start out joined.
class PointUnionFind {
 public:
  explicit PointUnionFind(std::span<const Vec3> points)
      : parents_(first_of_equals(
            points.size(), [&](uint32_t i) { return hash_of_point(points[i]); },
            [&](uint32_t a, uint32_t b) { return points[a] == points[b]; })) {}

  uint32_t root(uint32_t point) {
    while (parents_[point] != point) point = parents_[point] = parents_[parents_[point]];
    return point;
  }

  void join(uint32_t a, uint32_t b) {
    const std::pair roots{root(a), root(b)};
    parents_[max(roots.first, roots.second)] = min(roots.first, roots.second);
  }

 private:
  BulkArray<uint32_t> parents_;
};

MeshPatches patches_of(const PrimitiveList& primitives, const PrimitiveList::MeshRange& mesh,
                       const Geometry& geometry) {
  const auto face_of = [&](uint32_t i) {
    return geometry.arrays.faces[primitives.face(mesh.first_triangle + i)];
  };
  PointUnionFind joined(primitives.points(mesh));
  for (uint32_t i = 0; i < mesh.triangle_count; ++i) {
    if (!primitives.can_be_hit(mesh.first_triangle + i)) continue;
    const auto [a, b, c] = face_of(i).vertices;
    joined.join(a, b);
    joined.join(a, c);
  }

  MeshPatches patches{BulkArray<uint32_t>(mesh.triangle_count)};
  std::vector<uint32_t> patch_of_root(mesh.point_count, kernel::no_index);
  for (uint32_t i = 0; i < mesh.triangle_count; ++i) {
    const uint32_t triangle = mesh.first_triangle + i;
    patches.of_triangle[i] = kernel::no_index;
    if (!primitives.can_be_hit(triangle)) continue;
    uint32_t& patch = patch_of_root[joined.root(face_of(i).vertices[0])];
    if (patch == kernel::no_index) {
      patch = next_index(patches.sums);
      patches.sums.push_back({.first_face = primitives.face(triangle)});
    }
    patches.of_triangle[i] = patch;
    patches.sums[patch].add(primitives.corners(triangle), primitives.tolerance(triangle));
    patches.sums[patch].has_exact_twins_only &=
        geometry.repeats[primitives.face(triangle)].is_exact_twin != 0;
  }
  return patches;
}

/// Finds the patches that lie back to back. Returns the `Repeat` for the faces of each.
std::vector<Repeat> find_twin_patches(const std::vector<const PatchSums*>& patches) {
  const auto either_way = [&](uint32_t i) {
    return min(patches[i]->outline, -patches[i]->outline);
  };
  // All closed patches have an outline of 0, so each is compared only with itself.
  const BulkArray<uint32_t> firsts = first_of_equals(
      patches.size(), [&](uint32_t i) { return scramble(either_way(i)); },
      [&](uint32_t a, uint32_t b) { return either_way(a) == either_way(b); });
  std::vector<Repeat> repeats(patches.size());
  for (uint32_t i = 0; i < patches.size(); ++i) {
    const uint32_t other = patches[i]->outline == 0 ? i : firsts[i];
    if (!patches[i]->is_back_of(*patches[other])) continue;
    if (other == i) {
      repeats[i].is_doubled = 1;
    } else {
      repeats[i] = {.is_twin = 1, .twin_face = patches[other]->first_face};
      repeats[other] = {.is_twin = 1, .twin_face = patches[i]->first_face};
    }
  }
  return repeats;
}

}  // namespace

void find_duplicate_triangles(PrimitiveList& primitives, std::span<const Material> materials,
                              Geometry& geometry) {
  const BulkArray<uint32_t> firsts = first_of_equals(
      primitives.triangle_count(),
      [&](uint32_t triangle) {
        const auto [a, b, c] = on_grid(primitives.corners(triangle));
        return hash_of_point(a) + hash_of_point(b) + hash_of_point(c);
      },
      [&](uint32_t a, uint32_t b) {
        return primitives.can_be_hit(a) == primitives.can_be_hit(b) &&
               std::ranges::is_permutation(on_grid(primitives.corners(a)),
                                           on_grid(primitives.corners(b)));
      });
  std::optional<DuplicateFilter> filter;
  for (uint32_t triangle = 0; triangle < firsts.size(); ++triangle) {
    if (firsts[triangle] == triangle || !primitives.can_be_hit(triangle)) continue;
    if (!filter) filter.emplace(primitives, materials, geometry);
    filter->add(firsts[triangle], triangle);
  }
}

std::vector<bool> find_duplicate_instances(const Scene& scene) {
  const std::vector<Instance>& all = scene.instances;
  const BulkArray<uint32_t> firsts = first_of_equals(
      all.size(), [&](uint32_t i) { return scramble(hash_of(all[i].transform) + all[i].mesh); },
      [&](uint32_t a, uint32_t b) {
        return all[a].mesh == all[b].mesh && all[a].transform == all[b].transform &&
               all[a].motion == all[b].motion;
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

void find_patches(const PrimitiveList& primitives, Geometry& geometry) {
  const std::span<const PrimitiveList::MeshRange> ranges = primitives.meshes();
  std::vector<MeshPatches> meshes(ranges.size());
  tbb::parallel_for(size_t{0}, ranges.size(),
                    [&](size_t i) { meshes[i] = patches_of(primitives, ranges[i], geometry); });

  std::vector<const PatchSums*> all;
  std::vector<size_t> first_patches;
  for (const MeshPatches& mesh : meshes) {
    first_patches.push_back(all.size());
    for (const PatchSums& sums : mesh.sums) all.push_back(&sums);
  }
  const std::vector<Repeat> twins = find_twin_patches(all);

  tbb::parallel_for(size_t{0}, ranges.size(), [&](size_t mesh) {
    for_each_index(ranges[mesh].triangle_count, [&](size_t i) {
      const uint32_t face = primitives.face(ranges[mesh].first_triangle + static_cast<uint32_t>(i));
      const uint32_t patch = meshes[mesh].of_triangle[i];
      if (patch == kernel::no_index) return;
      const PatchSums& sums = meshes[mesh].sums[patch];
      geometry.arrays.patches[face] =
          kernel::Patch::make(static_cast<float>(sums.area), sums.triangle_hash);
      const Repeat of_patch = twins[first_patches[mesh] + patch];
      Repeat& repeat = geometry.repeats[face];
      if (repeat.is_exact_twin == 0) repeat = of_patch;
      repeat.is_doubled = of_patch.is_doubled;
      repeat.is_backed = sums.has_exact_twins_only || of_patch.is_twin != 0 ? 1 : 0;
    });
  });
}

}  // namespace lambent::bake
