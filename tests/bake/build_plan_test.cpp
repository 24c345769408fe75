#include "lambent/bake/bvh/build_plan.hpp"

#include <gtest/gtest.h>
#include <tbb/global_control.h>

namespace lambent::bake {
namespace {

struct WaitingBuilder final : GpuBuilder {
  explicit WaitingBuilder(double wait) : seconds(wait) {}
  double seconds_until_ready() const override { return seconds; }
  std::optional<IndexedBvh8> build(const PrimitiveList& /*primitives*/) const override {
    return std::nullopt;
  }

  double seconds;
};

class ChooseBuilder : public testing::Test {
 protected:
  static BuildContext gpu_in(double seconds) { return {std::make_shared<WaitingBuilder>(seconds)}; }

  static constexpr uint64_t room = 600'000;
  const Settings glance{.size = Size{512, 512}, .spp = 16};
  const Settings poster{.size = Size{4096, 4096}, .spp = 4096};

 private:
  tbb::global_control threads_{tbb::global_control::max_allowed_parallelism, 16};
};

TEST_F(ChooseBuilder, SpendsTimeOnTheBvhOnlyIfRenderingWinsItBack) {
  EXPECT_EQ(choose_builder(glance, gpu_in(0), room), Builder::gpu);
  EXPECT_EQ(choose_builder(poster, gpu_in(0), room), Builder::sbvh);
  EXPECT_EQ(choose_builder({.time = 60}, gpu_in(0), room), Builder::sbvh);
  BuildContext many_views = gpu_in(0);
  many_views.view_count = 10'000;
  EXPECT_EQ(choose_builder(glance, many_views, room), Builder::sbvh);
  EXPECT_EQ(choose_builder(glance, gpu_in(0), 100), Builder::sbvh);
  EXPECT_EQ(choose_builder(poster, gpu_in(0), 50'000'000), Builder::gpu);
}

TEST_F(ChooseBuilder, UsesTheTimeInWhichTheDriverStarts) {
  EXPECT_EQ(choose_builder(glance, gpu_in(0.5), room), Builder::sbvh);
  EXPECT_EQ(choose_builder(glance, gpu_in(0.1), 3 * room), Builder::gpu);
}

TEST_F(ChooseBuilder, KeepsToTheHostWithoutAGpu) {
  for (const BuildContext& context : {BuildContext{}, gpu_in(INFINITY)}) {
    EXPECT_EQ(choose_builder(glance, context, room), Builder::sbvh);
    EXPECT_EQ(choose_builder(glance, context, 50'000'000), Builder::hlbvh);
    EXPECT_EQ(choose_builder({.build_effort = BuildEffort::quick}, context, room), Builder::hlbvh);
  }
}

TEST_F(ChooseBuilder, HeedsAnEffortThatIsGiven) {
  EXPECT_EQ(choose_builder({.time = 60, .build_effort = BuildEffort::quick}, gpu_in(0), room),
            Builder::gpu);
  EXPECT_EQ(choose_builder({.spp = 1, .build_effort = BuildEffort::thorough}, gpu_in(0), room),
            Builder::sbvh);
}

}  // namespace
}  // namespace lambent::bake
