#include "lambent/device/cuda/pool_layout.hpp"

#include <gtest/gtest.h>

namespace lambent::test {
namespace {

// From the CUDA Programming Guide: a multiprocessor's shared memory in KiB at compute capabilities
// 7.5, then 8.6, 8.9 and 12.0, then 8.0, then 9.0 and 10.0.
constexpr std::array<uint32_t, 4> shared_kibibytes{64, 100, 164, 228};

TEST(PoolLayout, FitsEachDeviceAndHasSparePaths) {
  for (const uint32_t kibibytes : shared_kibibytes) {
    for (const cuda::KernelNeeds needs :
         {cuda::KernelNeeds{2, 384, 116}, {1, 512, 132}, {1, 512, 164}}) {
      const cuda::PoolLayout layout = cuda::PoolLayout::of(needs, kibibytes << 10);
      const uint32_t paths = layout.rows * 32;
      EXPECT_LE(layout.blocks * (paths * needs.path_bytes + 2048), kibibytes << 10);
      EXPECT_GT(paths, layout.threads);
      EXPECT_EQ(layout.threads % 32, 0U);
      EXPECT_LE(layout.threads, needs.most_threads);
      EXPECT_GE(layout.threads, kibibytes < 164 ? needs.most_threads / 2 : needs.most_threads);
    }
  }
}

}  // namespace
}  // namespace lambent::test
