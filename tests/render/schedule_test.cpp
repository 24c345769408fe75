#include "lambent/render/schedule.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace lambent {
namespace {

/// Follows a schedule on a device of constant speed, checks each batch, and returns the time taken.
double follow(uint32_t pixels, uint32_t capacity, const Goal& goal, double seconds_per_item,
              uint32_t band = UINT32_MAX) {
  Schedule schedule(pixels, capacity, Schedule::usual_batch_seconds, band);
  const uint32_t largest = schedule.largest_batch(goal);
  EXPECT_LE(largest, capacity);
  std::vector<uint32_t> counts(pixels);
  uint64_t items = 0;
  const auto seconds = [&] { return static_cast<double>(items) * seconds_per_item; };
  while (const auto batch = schedule.next(goal, seconds())) {
    EXPECT_GT(batch->item_count(), 0U);
    EXPECT_LE(uint64_t{batch->pixel_count} * batch->sample_count, largest);
    EXPECT_EQ(batch->first_pixel / band, (batch->first_pixel + batch->pixel_count - 1) / band);
    for (uint32_t i = 0; i < batch->pixel_count; ++i) {
      uint32_t& count = counts.at(batch->first_pixel + i);
      EXPECT_EQ(count, batch->first_sample);
      count += batch->sample_count;
    }
    items += batch->item_count();
    schedule.finish(*batch, batch->item_count() * seconds_per_item);
    EXPECT_EQ(schedule.total_samples(), items);
    if (testing::Test::HasFailure()) break;
  }
  EXPECT_EQ(counts, std::vector(pixels, schedule.samples_per_pixel()));
  EXPECT_GE(schedule.samples_per_pixel(), goal.seconds ? 1 : goal.samples_per_pixel);
  EXPECT_LE(schedule.samples_per_pixel(), goal.samples_per_pixel);
  return seconds();
}

TEST(Schedule, GivesEveryPixelEverySampleInOrderInBoundedBatches) {
  for (const uint32_t pixels : {1, 7, 64, 1000}) {
    for (const uint32_t capacity : {1, 7, 63, 64, 65, 999, 1 << 25}) {
      for (const uint32_t samples : {1, 2, 17, 100}) {
        SCOPED_TRACE(testing::Message() << pixels << " x " << samples << " in " << capacity);
        EXPECT_EQ(follow(pixels, capacity, {samples}, 1), pixels * samples);
      }
    }
  }
}

TEST(Schedule, KeepsEachBatchWithinABand) {
  for (const uint32_t band : {1, 7, 50, 99}) {
    for (const uint32_t capacity : {1, 15, 300, 1 << 25}) {
      for (const uint32_t samples : {1, 17, 700}) {
        SCOPED_TRACE(testing::Message() << band << " x " << samples << " in " << capacity);
        EXPECT_EQ(follow(100, capacity, {samples}, 0x1p-20, band), 100 * samples * 0x1p-20);
      }
    }
  }
  EXPECT_NEAR(follow(100, 300, {1U << 31, 12.34}, 1e-4, 7), 12.34, 100 * 1e-4);
}

TEST(Schedule, EndsTheLargestRenderInBoundedBatches) {
  constexpr uint32_t pixels = 1 << 30;
  constexpr uint32_t capacity = 1 << 25;
  const Goal goal{1U << 31};
  for (const uint32_t band : {1U << 26, pixels}) {
    Schedule schedule(pixels, capacity, Schedule::usual_batch_seconds, band);
    EXPECT_EQ(schedule.largest_batch(goal), capacity);
    schedule.go_to({goal.samples_per_pixel - 300});
    uint64_t items = schedule.total_samples();
    while (const auto batch = schedule.next(goal, 0)) {
      ASSERT_LE(uint64_t{batch->pixel_count} * batch->sample_count, capacity);
      items += batch->item_count();
      schedule.finish(*batch, 0);
      ASSERT_EQ(schedule.total_samples(), items);
    }
    EXPECT_EQ(items, uint64_t{1} << 61);
  }
}

TEST(Schedule, GivesEachOfAThousandMembersAFullBatch) {
  constexpr uint32_t capacity = 1 << 25;
  Schedule schedule(1 << 21, capacity, Schedule::usual_batch_seconds, UINT32_MAX, 1024);
  const Goal goal{(1 << 20) + 1024};
  EXPECT_EQ(schedule.largest_batch(goal), capacity);
  schedule.finish(schedule.next(goal, 0).value(), 0);
  const kernel::Batch batch = schedule.next(goal, 0).value();
  EXPECT_NEAR(1.0 * batch.pixel_count * batch.sample_count / 1024 / capacity, 1, 0.02);
}

TEST(Schedule, KeepsBatchesShortWhenSamplesAreSlow) {
  constexpr double seconds_per_item = 1e-6;
  Schedule schedule(1 << 21, 1 << 25);
  for (int i = 0; i < 100; ++i) {
    const kernel::Batch batch = schedule.next({1000}, 0).value();
    EXPECT_LE(batch.item_count() * seconds_per_item, i == 0 ? 2.1 : 0.21);
    schedule.finish(batch, batch.item_count() * seconds_per_item);
  }
}

TEST(Schedule, CountsMoreSamplesThan32BitsHold) {
  EXPECT_EQ(follow(5, 1 << 25, {1U << 31}, 0x1p-31), 5);
}

TEST(Schedule, StopsWithinOnePassOfTheTimeLimit) {
  for (const uint32_t capacity : {30, 100, 1 << 25}) {
    EXPECT_NEAR(follow(100, capacity, {1U << 31, 12.34}, 1e-4), 12.34, 100 * 1e-4) << capacity;
  }
}

TEST(Schedule, FinishesTheFirstPassHoweverShortTheTime) {
  EXPECT_EQ(follow(100, 30, {64, 1e-3}, 1), 100);
}

TEST(Schedule, StopsAtTheSampleCountIfThatComesFirst) {
  EXPECT_EQ(follow(100, 1000, {37, 1e9}, 1), 3700);
}

TEST(Schedule, SurvivesAClockThatHasNotMoved) { EXPECT_EQ(follow(100, 1000, {37, 1.0}, 0), 0); }

}  // namespace
}  // namespace lambent
