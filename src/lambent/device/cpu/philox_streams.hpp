#pragma once

#include <Random123/philox.h>

#include "lambent/kernel/sampling/sampler.hpp"

namespace lambent::cpu {

/// The numbers that cuRAND's Philox4x32-10 gives, with no need for the CUDA Toolkit. The generator
/// is a function of seed, subsequence and offset, so the host stores no states.
struct PhiloxStreams {
  uint64_t seed;
  uint64_t first_subsequence;

  kernel::Block block(uint32_t pixel, uint64_t index) const {
    const auto low = [](uint64_t value) { return static_cast<uint32_t>(value); };
    const uint64_t subsequence = first_subsequence + pixel;
    const r123::Philox4x32::ctr_type words = r123::Philox4x32{}(
        {{low(index), low(index >> 32), low(subsequence), low(subsequence >> 32)}},
        {{low(seed), low(seed >> 32)}});
    return {words[0], words[1], words[2], words[3]};
  }

  uint32_t key(uint32_t pixel) const { return block(pixel, 0)[0]; }
};

}  // namespace lambent::cpu
