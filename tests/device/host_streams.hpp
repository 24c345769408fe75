// The CPU's random numbers, for source files that include cuRAND and so cannot include Random123.
#pragma once

#include "lambent/kernel/sampling/sampler.hpp"

namespace lambent::test {

kernel::Block host_block(uint64_t seed, uint64_t subsequence, uint64_t index);

}  // namespace lambent::test
