// The box test in AVX2, a slot to a lane. It lets through all that the kernel's own test must, so
// rays find the same hits.
#pragma once

#include "lambent/kernel/geometry/geometry.hpp"

#ifdef __x86_64__

#include <immintrin.h>

/// Marks a function that may run only if `has_vector_boxes()`.
#define LAMBENT_VECTOR_TARGET [[gnu::target("avx2,fma,bmi,bmi2,lzcnt,popcnt")]]

namespace lambent::cpu {

/// Every processor with BMI2 has the other instructions on bits too.
inline bool has_vector_boxes() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
         __builtin_cpu_supports("bmi2");
}

// NOLINTBEGIN(portability-simd-intrinsics): other processors take the kernel's test.

namespace vector_boxes {

/// For each set of slots, their bits in a node's `contents`.
inline constexpr auto bits_of_slots = [] {
  std::array<uint32_t, 1U << kernel::node_width> bits{};
  for (uint32_t slots = 1; slots < bits.size(); ++slots) {
    bits[slots] = bits[slots & (slots - 1)] | kernel::bits_of_each_slot()[std::countr_zero(slots)];
  }
  return bits;
}();

/// For each octant and set of slots, what `kernel::order_for_octant` gives.
inline constexpr auto ordered_slots = [] {
  std::array<std::array<uint8_t, 1U << kernel::node_width>, 8> sets{};
  for (uint32_t octant = 0; octant < sets.size(); ++octant) {
    for (uint32_t slots = 1; slots < sets[octant].size(); ++slots) {
      sets[octant][slots] =
          sets[octant][slots & (slots - 1)] | 1U << (std::countr_zero(slots) ^ octant);
    }
  }
  return sets;
}();

LAMBENT_VECTOR_TARGET inline __m256 in_both_halves(Vec3 v) {
  return _mm256_setr_ps(v.x, v.y, v.z, 0, v.x, v.y, v.z, 0);
}

template <int Axis>
LAMBENT_VECTOR_TARGET inline __m256 in_every_lane(__m256 xyz) {
  // Shuffling them as integers is quicker on AMD's processors.
  return _mm256_castsi256_ps(
      _mm256_shuffle_epi32(_mm256_castps_si256(xyz), _MM_SHUFFLE(Axis, Axis, Axis, Axis)));
}

/// The distances to one side of all slots along an axis, as their bits: see kernel::Slabs.
template <int Axis>
LAMBENT_VECTOR_TARGET inline __m256i distances(const kernel::WideNode& node, size_t side,
                                               __m256 per_step, __m256 start) {
  const auto* planes = reinterpret_cast<const char*>(&node.planes[Axis]) + side;
  const __m256 steps = _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadu_si64(planes)));
  return _mm256_castps_si256(
      _mm256_fmadd_ps(steps, in_every_lane<Axis>(per_step), in_every_lane<Axis>(start)));
}

/// It may reach past the array's end, which is harmless for a hint but not for a pointer.
template <class T>
[[gnu::always_inline]] inline void prefetch(kernel::View<T> array, uint32_t first, uint32_t count) {
  constexpr size_t cache_line = 64;
  const uintptr_t start = reinterpret_cast<uintptr_t>(array.data) + first * sizeof(T);
  for (size_t offset = 0; offset < count * sizeof(T); offset += cache_line) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch(reinterpret_cast<const void*>(start + offset));
  }
}

}  // namespace vector_boxes

/// Each vector has x, y, z and zero in both halves.
struct VectorBoxRay {
  __m256 origin;
  __m256 inverse_direction;
  __m256 slack_per_step;
  /// Where the sides that the ray meets first and last are in each axis's `SlotPlanes`.
  std::array<size_t, 3> near_sides, far_sides;
  uint32_t octant;

  LAMBENT_VECTOR_TARGET static VectorBoxRay from(const kernel::Ray& ray) {
    using vector_boxes::in_both_halves;
    const auto [origin, inverse, octant] = kernel::BoxRay::from(ray);
    const Vec3 slack = abs(inverse) * 0x1p-4f;
    VectorBoxRay made{in_both_halves(origin), in_both_halves(inverse), in_both_halves(slack)};
    for (uint32_t axis = 0; axis < 3; ++axis) {
      made.far_sides[axis] = (octant >> axis & 1) * sizeof(kernel::EightBytes);
      made.near_sides[axis] = made.far_sides[axis] ^ sizeof(kernel::EightBytes);
    }
    made.octant = octant;
    return made;
  }
};

/// Most of what may come next is on its way from memory while the node's boxes are tested.
inline const kernel::WideNode& read_node(const kernel::Geometry& geometry, uint32_t index,
                                         const VectorBoxRay& /*ray*/) {
  constexpr uint32_t usual_count = 5;
  const kernel::WideNode& node = geometry.nodes[index];
  vector_boxes::prefetch(geometry.nodes, node.first_child, usual_count);
  vector_boxes::prefetch(geometry.primitives, node.first_primitive, usual_count);
  return node;
}

LAMBENT_VECTOR_TARGET inline uint32_t cross_slots(const kernel::WideNode& node,
                                                  const VectorBoxRay& ray, float limit) {
  using vector_boxes::distances;

  static_assert(offsetof(kernel::WideNode, grid_origin) == 0 &&
                offsetof(kernel::WideNode, step_xy) == 24 &&
                offsetof(kernel::WideNode, step_z) == 28);
  const auto* words = reinterpret_cast<const __m128i*>(&node);
  const __m256 origin = _mm256_blend_ps(_mm256_castsi256_ps(_mm256_broadcastsi128_si256(words[0])),
                                        _mm256_setzero_ps(), 0x88);
  // As `grid_step` does. A byte that is picked from -1 is zero.
  const __m128i pick_steps =
      _mm_setr_epi8(-1, -1, 10, 11, -1, -1, 8, 9, 12, 13, 14, 15, -1, -1, -1, -1);
  const __m256 step = _mm256_castsi256_ps(_mm256_shuffle_epi8(
      _mm256_broadcastsi128_si256(words[1]), _mm256_broadcastsi128_si256(pick_steps)));

  // Both parts of the widening in kernel::Slabs are here: `slack`, and the one in proportion to the
  // distance, which is a number of last digits and so is added after the axes are combined.
  constexpr int32_t last_digits = 64;
  const __m256 to_grid = origin - ray.origin;
  const __m256 per_step = step * ray.inverse_direction;
  const __m256 slack = step * ray.slack_per_step;
  const __m256 near = _mm256_fmsub_ps(to_grid, ray.inverse_direction, slack);
  const __m256 far = _mm256_fmadd_ps(to_grid, ray.inverse_direction, slack);

  const __m256i entry =
      _mm256_max_epi32(_mm256_max_epi32(distances<0>(node, ray.near_sides[0], per_step, near),
                                        distances<1>(node, ray.near_sides[1], per_step, near)),
                       _mm256_max_epi32(distances<2>(node, ray.near_sides[2], per_step, near),
                                        _mm256_setzero_si256()));
  const __m256i exit =
      _mm256_min_epi32(_mm256_min_epi32(distances<0>(node, ray.far_sides[0], per_step, far),
                                        distances<1>(node, ray.far_sides[1], per_step, far)),
                       _mm256_min_epi32(distances<2>(node, ray.far_sides[2], per_step, far),
                                        _mm256_castps_si256(_mm256_set1_ps(limit))));
  const __m256i late_exit = _mm256_add_epi32(exit, _mm256_set1_epi32(last_digits));
  const int missed = _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(entry, late_exit)));
  return node.contents & ~vector_boxes::bits_of_slots[missed];
}

inline uint32_t order_for_octant(uint32_t node_bits, const VectorBoxRay& ray) {
  return uint32_t{vector_boxes::ordered_slots[ray.octant][node_bits >> kernel::first_node_bit]}
         << kernel::first_node_bit;
}

// NOLINTEND(portability-simd-intrinsics)

}  // namespace lambent::cpu

#else

#define LAMBENT_VECTOR_TARGET

namespace lambent::cpu {

inline bool has_vector_boxes() { return false; }
using VectorBoxRay = kernel::BoxRay;

}  // namespace lambent::cpu

#endif
