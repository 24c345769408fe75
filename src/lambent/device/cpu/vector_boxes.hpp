// The box test in AVX2, a slot to a lane. It lets through all that the kernel's own test must, so
// rays find the same hits.
#pragma once

#include "lambent/kernel/geometry/wide_node.hpp"

#ifdef __x86_64__

#include <immintrin.h>

/// Marks a function that may run only if `has_vector_boxes()`.
#define LAMBENT_VECTOR_TARGET [[gnu::target("avx2,fma,bmi,bmi2,popcnt")]]

namespace lambent::cpu {

inline bool has_vector_boxes() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
         __builtin_cpu_supports("bmi2");
}

// NOLINTBEGIN(portability-simd-intrinsics): other processors take the kernel's test.

struct VectorBoxRay {
  __m128 origin;
  __m128 inverse_direction;
  uint32_t octant;

  LAMBENT_VECTOR_TARGET static VectorBoxRay from(const kernel::Ray& ray) {
    const auto [origin, inverse, octant] = kernel::BoxRay::from(ray);
    return {_mm_setr_ps(origin.x, origin.y, origin.z, 0),
            _mm_setr_ps(inverse.x, inverse.y, inverse.z, 0), octant};
  }
};

namespace vector_boxes {

/// For each set of slots, their bits in a node's `contents`.
inline constexpr auto bits_of_slots = [] {
  std::array<uint32_t, 1U << kernel::node_width> bits{};
  for (uint32_t slots = 1; slots < bits.size(); ++slots) {
    bits[slots] = bits[slots & (slots - 1)] | kernel::bits_of_each_slot()[std::countr_zero(slots)];
  }
  return bits;
}();

/// Byte shuffles that widen the low or the high planes to a word each.
alignas(32) inline constexpr auto plane_shuffles = [] {
  constexpr uint32_t zeros_above = 0x80808000;
  std::array<std::array<uint32_t, kernel::node_width>, 2> shuffles{};
  for (uint32_t byte = 0; byte < 2 * kernel::node_width; ++byte) {
    shuffles[byte / kernel::node_width][byte % kernel::node_width] = zeros_above | byte;
  }
  return shuffles;
}();

/// The distances to one side of all slots along an axis, as their bits: see kernel::Slabs.
template <int Axis>
LAMBENT_VECTOR_TARGET inline __m256i distances(const kernel::WideNode& node, uint32_t high_sides,
                                               __m256 per_step, __m256 start) {
  constexpr int everywhere = _MM_SHUFFLE(Axis, Axis, Axis, Axis);
  const __m256i planes = _mm256_broadcastsi128_si256(std::bit_cast<__m128i>(node.planes[Axis]));
  const auto* shuffle = reinterpret_cast<const __m256i*>(&plane_shuffles[(high_sides >> Axis) & 1]);
  const __m256 steps = _mm256_cvtepi32_ps(_mm256_shuffle_epi8(planes, _mm256_load_si256(shuffle)));
  return _mm256_castps_si256(_mm256_fmadd_ps(steps, _mm256_permute_ps(per_step, everywhere),
                                             _mm256_permute_ps(start, everywhere)));
}

LAMBENT_VECTOR_TARGET inline __m256 in_both_halves(__m128 xyz) { return _mm256_set_m128(xyz, xyz); }

LAMBENT_VECTOR_TARGET inline __m256 scaled_magnitude(__m256 values, float scale) {
  return _mm256_andnot_ps(_mm256_set1_ps(-0.0f), values) * scale;
}

}  // namespace vector_boxes

LAMBENT_VECTOR_TARGET inline uint32_t cross_slots(const kernel::WideNode& node,
                                                  const VectorBoxRay& ray, float limit) {
  using vector_boxes::distances;
  using vector_boxes::in_both_halves;
  using vector_boxes::scaled_magnitude;

  const Vec3 origin = node.grid_origin;
  const Vec3 step = node.grid_step();
  const __m256 per_step =
      in_both_halves(_mm_setr_ps(step.x, step.y, step.z, 0) * ray.inverse_direction);
  const __m256 start = in_both_halves((_mm_setr_ps(origin.x, origin.y, origin.z, 0) - ray.origin) *
                                      ray.inverse_direction);
  // As wide as in kernel::Slabs, where the bias in `start` makes half of the second term.
  const __m256 error =
      scaled_magnitude(start, 16 * unit_roundoff) + scaled_magnitude(per_step, 0x1p-4f);
  const __m256 near = start - error;
  const __m256 far = start + error;

  const __m256i entry = _mm256_max_epi32(
      _mm256_max_epi32(distances<0>(node, ~ray.octant, per_step, near),
                       distances<1>(node, ~ray.octant, per_step, near)),
      _mm256_max_epi32(distances<2>(node, ~ray.octant, per_step, near), _mm256_setzero_si256()));
  const __m256i exit =
      _mm256_min_epi32(_mm256_min_epi32(distances<0>(node, ray.octant, per_step, far),
                                        distances<1>(node, ray.octant, per_step, far)),
                       _mm256_min_epi32(distances<2>(node, ray.octant, per_step, far),
                                        _mm256_castps_si256(_mm256_set1_ps(limit))));
  const int missed = _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(entry, exit)));
  return node.contents & ~vector_boxes::bits_of_slots[missed];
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
