// Operations that a GPU has an instruction for, each with its equivalent for the host.
#pragma once

#include <array>
#include <atomic>
#include <bit>

#include "lambent/base/scalar.hpp"

namespace lambent::kernel {

/// The first is the lowest byte of the first word.
using EightBytes = std::array<uint32_t, 2>;
/// Converting a byte to a float is slow, but as the second byte of this float it adds to it.
inline constexpr float byte_bias = 32768;

#ifdef __CUDA_ARCH__

LAMBENT_PORTABLE uint32_t float_to_bits(float value) { return __float_as_uint(value); }
LAMBENT_PORTABLE float bits_to_float(uint32_t bits) { return __uint_as_float(bits); }
LAMBENT_PORTABLE uint32_t count_bits(uint32_t bits) { return __popc(bits); }
LAMBENT_PORTABLE uint32_t highest_bit(uint32_t bits) { return 31 - __clz(bits); }
LAMBENT_PORTABLE uint32_t reverse_bits(uint32_t bits) { return __brev(bits); }

LAMBENT_PORTABLE int32_t min3(int32_t a, int32_t b, int32_t c) { return __vimin3_s32(a, b, c); }
LAMBENT_PORTABLE int32_t max3_or_zero(int32_t a, int32_t b, int32_t c) {
  return __vimax3_s32_relu(a, b, c);
}

// Two instructions can do it, and they run on different pipes: the caller spreads the load.
template <bool OnMultiplier>
LAMBENT_PORTABLE std::array<float, 8> add_byte_bias(const EightBytes& bytes) {
  const uint32_t bias = float_to_bits(byte_bias);
  std::array<float, 8> sums;
  LAMBENT_UNROLL
  for (uint32_t i = 0; i < 8; ++i) {
    const uint32_t word = bytes[i / 4];
    const uint32_t weights = i % 2 == 0 ? 0x00000100U : 0x01000000U;
    if constexpr (OnMultiplier) {
      sums[i] = bits_to_float(i % 4 < 2 ? __dp2a_lo(weights, word, bias)
                                        : __dp2a_hi(weights, word, bias));
    } else {
      sums[i] = bits_to_float(__byte_perm(word, bias, 0x7604 | (i % 4 << 4)));
    }
  }
  return sums;
}

LAMBENT_PORTABLE float multiply_add(float a, float b, float c) { return __fmaf_rn(a, b, c); }

LAMBENT_PORTABLE float product(float a, float b) { return __fmul_rn(a, b); }

// Kahan's algorithm: the product's rounding error is recovered exactly and added back.
LAMBENT_PORTABLE float difference_of_products(float a, float b, float c, float d) {
  const float product = __fmul_rn(c, d);
  return __fadd_rn(__fmaf_rn(a, b, -product), __fmaf_rn(-c, d, product));
}

LAMBENT_PORTABLE void add_atomically(uint32_t& sum, uint32_t term) { atomicAdd(&sum, term); }
LAMBENT_PORTABLE void add_atomically(uint64_t& sum, uint64_t term) {
  atomicAdd(reinterpret_cast<unsigned long long*>(&sum), term);
}

#else

LAMBENT_PORTABLE uint32_t float_to_bits(float value) { return std::bit_cast<uint32_t>(value); }
LAMBENT_PORTABLE float bits_to_float(uint32_t bits) { return std::bit_cast<float>(bits); }

LAMBENT_PORTABLE uint32_t count_bits(uint32_t bits) { return std::popcount(bits); }

/// The position of the highest set bit; there must be one.
LAMBENT_PORTABLE uint32_t highest_bit(uint32_t bits) { return 31 - __builtin_clz(bits); }

LAMBENT_PORTABLE uint32_t reverse_bits(uint32_t bits) {
  bits = ((bits >> 1) & 0x55555555U) | ((bits & 0x55555555U) << 1);
  bits = ((bits >> 2) & 0x33333333U) | ((bits & 0x33333333U) << 2);
  bits = ((bits >> 4) & 0x0f0f0f0fU) | ((bits & 0x0f0f0f0fU) << 4);
  return __builtin_bswap32(bits);
}

LAMBENT_PORTABLE int32_t min3(int32_t a, int32_t b, int32_t c) { return min(min(a, b), c); }
LAMBENT_PORTABLE int32_t max3_or_zero(int32_t a, int32_t b, int32_t c) {
  return max(max(a, b), max(c, 0));
}

/// Each byte plus `byte_bias`.
template <bool OnMultiplier>
LAMBENT_PORTABLE std::array<float, 8> add_byte_bias(const EightBytes& bytes) {
  // The compiler finds vector instructions for this only if it is written with vectors.
  using Bytes = uint8_t __attribute__((vector_size(8)));
  using Halves = uint16_t __attribute__((vector_size(16)));
  using Words = uint32_t __attribute__((vector_size(32)));
  const Halves second_bytes = __builtin_convertvector(std::bit_cast<Bytes>(bytes), Halves) << 8;
  const Words sums = __builtin_convertvector(second_bytes, Words) | float_to_bits(byte_bias);
  return std::bit_cast<std::array<float, 8>>(sums);
}

/// a * b + c, rounded in the same way at every place where it is written.
LAMBENT_PORTABLE float multiply_add(float a, float b, float c) { return a * b + c; }

/// a * b, rounded before anything is added to it.
LAMBENT_PORTABLE float product(float a, float b) { return a * b; }

/// a * b - c * d to within two roundings of the result, and so with the exact sign.
LAMBENT_PORTABLE float difference_of_products(float a, float b, float c, float d) {
  return static_cast<float>(double{a} * b - double{c} * d);
}

template <class Whole>
LAMBENT_PORTABLE void add_atomically(Whole& sum, Whole term) {
  std::atomic_ref(sum).fetch_add(term, std::memory_order_relaxed);
}

#endif

/// Copies a struct from global memory with wide loads that are all under way together. Left alone,
/// the compiler loads each member where it is used, and a GPU waits for each in turn.
template <class T>
LAMBENT_PORTABLE T load_at_once(const T& source) {
#ifdef __CUDA_ARCH__
  static_assert(alignof(T) % sizeof(uint4) == 0);
  std::array<uint4, sizeof(T) / sizeof(uint4)> words;
  LAMBENT_UNROLL
  for (size_t i = 0; i < words.size(); ++i)
    words[i] = __ldg(reinterpret_cast<const uint4*>(&source) + i);
  T copy;
  memcpy(&copy, words.data(), sizeof copy);
  return copy;
#else
  return source;
#endif
}

}  // namespace lambent::kernel
