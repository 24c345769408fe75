// How the megakernel divides a multiprocessor's threads and shared memory.
#pragma once

#include "lambent/base/scalar.hpp"

namespace lambent::cuda {

/// What a variant of the megakernel asks of a multiprocessor.
struct KernelNeeds {
  uint32_t blocks;
  uint32_t most_threads;  ///< In each block: as many as there are registers for.
  uint32_t path_bytes;
};

/// Each block has a pool of paths in shared memory, in rows of 32.
struct PoolLayout {
  static constexpr uint32_t row_size = 32;
  static constexpr uint32_t most_rows = 32;
  /// For a block's queues, and what the driver keeps of its shared memory.
  static constexpr uint32_t bytes_besides_paths = 2048;

  uint32_t blocks = 0;  ///< On each multiprocessor.
  uint32_t threads = 0;
  uint32_t rows = 0;

  /// For a multiprocessor with that much shared memory.
  static constexpr PoolLayout of(const KernelNeeds& needs, uint32_t shared_bytes) {
    // Shared memory comes out of the L1 cache. The next larger split leaves too little of that.
    constexpr uint32_t most_bytes = 164 << 10;
    const uint32_t bytes = min(shared_bytes, most_bytes) / needs.blocks - bytes_besides_paths;
    const uint32_t rows = min(bytes / (row_size * needs.path_bytes), most_rows);
    // With fewer spare paths, lanes would often have nothing to do.
    return {needs.blocks, min(needs.most_threads, rows * 3 / 4 * row_size), rows};
  }
};

}  // namespace lambent::cuda
