// Scans and sorts by CUB, which is slow to compile and so has a file to itself. Both take scratch
// memory, and return how much they need if they are given none. Neither waits for the GPU.
#pragma once

#include "lambent/kernel/span.hpp"

namespace lambent::cuda {

/// In place.
size_t exclusive_sum(void* scratch, size_t scratch_bytes, kernel::Span<uint64_t> values);

/// A stable sort, from one pair of arrays to another.
size_t sort_by_key(void* scratch, size_t scratch_bytes, kernel::Span<uint64_t> keys,
                   kernel::Span<uint32_t> values, kernel::Span<uint64_t> sorted_keys,
                   kernel::Span<uint32_t> sorted_values);

}  // namespace lambent::cuda
