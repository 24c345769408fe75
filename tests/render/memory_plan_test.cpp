#include "lambent/render/memory_plan.hpp"

#include <gmock/gmock.h>

#include "support/random.hpp"

namespace lambent::test {
namespace {

TEST(MemoryPlan, StaysWithinTheDeviceAndTheLimit) {
  Random random;
  const auto of_any_scale = [&](uint32_t bits) {
    return static_cast<uint64_t>(std::exp2(random.number() * static_cast<double>(bits)));
  };
  std::array<int, 3> outcomes{};
  for (int i = 0; i < 20000; ++i) {
    const Size size{static_cast<uint32_t>(of_any_scale(16)),
                    static_cast<uint32_t>(of_any_scale(14))};
    DeviceMemory memory{of_any_scale(28), of_any_scale(38), 32 + 16 * random.below(4)};
    std::optional<uint64_t> limit = memory.scene / 2 + of_any_scale(38);
    if (i % 3 == 1) memory.for_frames.reset();
    if (i % 3 == 2) limit.reset();
    const auto capacity = static_cast<uint32_t>(of_any_scale(26));
    const auto fits = [&](uint64_t rows, uint64_t items) {
      const uint64_t frame =
          rows * size.width * memory.bytes_per_pixel + items * sizeof(kernel::SampleResult);
      return frame <= memory.for_frames.value_or(UINT64_MAX) &&
             memory.scene + frame <= limit.value_or(UINT64_MAX);
    };
    if (!fits(1, min(capacity, 1024U))) {
      ASSERT_THROW(plan_memory(size, memory, capacity, limit), SystemError) << i;
      ++outcomes[0];
      continue;
    }
    const auto [rows, items] = plan_memory(size, memory, capacity, limit);
    ASSERT_TRUE(fits(rows, items)) << i;
    ASSERT_TRUE(rows >= 1 && rows <= size.height && items >= 1 && items <= capacity) << i;
    ASSERT_LE(uint64_t{rows} * size.width, most_pixels_in_a_band) << i;
    if (fits(size.height, capacity) && size.area() <= most_pixels_in_a_band) {
      ASSERT_TRUE(rows == size.height && items == capacity) << i;
    }
    ++outcomes.at(rows < size.height ? 1 : 2);
  }
  EXPECT_THAT(outcomes, testing::Each(testing::Gt(1000)));
}

TEST(MemoryPlan, SaysWhatIsNeededAndWhatIsFree) {
  const auto says = [](const std::string& pattern) {
    return testing::ThrowsMessage<SystemError>(testing::ContainsRegex(pattern));
  };
  EXPECT_THAT(
      [] {
        plan_memory({100, 100}, {1000, 500, 32}, 10, {});
      },
      says("need 4360 bytes.* and 1500 bytes.* are free$"));
  EXPECT_THAT(
      [] {
        plan_memory({100, 100}, {1000, 500, 32}, 10, 900);
      },
      says("need 4360 bytes.* and 900 bytes.* under the memory limit"));
  EXPECT_THAT(
      [] {
        check_host_memory({1 << 24, 1 << 24}, {0, 0, 32}, {1, 1});
      },
      says("needs 16888498602639360 bytes.* and [0-9]+ bytes.* are free"));
}

}  // namespace
}  // namespace lambent::test
