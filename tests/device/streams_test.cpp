// Random numbers are independent between pixels, passes and seeds. random_states_test.cpp shows
// that the GPU's streams are these.
#include "device/host_streams.hpp"
#include "support/chi_square.hpp"
#include "support/rendering.hpp"

namespace lambent::test {
namespace {

struct StreamStep {
  uint64_t seed, pixel, sample;
};

// Two numbers are independent if together they fill the square evenly.
TEST(PhiloxStreams, FirstDrawsOfNeighboursAreIndependent) {
  const std::vector<StreamStep> steps{
      {0, 1, 0},         {0, 4, 0},     {0, 1920, 0}, {0, uint64_t{1} << 32, 0}, {0, 0, 1},
      {0, 0, 4},         {0, 0, 65536}, {1, 0, 0},    {uint64_t{1} << 32, 0, 0}, {1, UINT64_MAX, 0},
      {0, 1, UINT64_MAX}};
  for (const StreamStep& step : steps) {
    uint64_t pixel = 0;
    const auto pair = [&](Random& /*random*/) {
      pixel += 7;
      const auto first_draw = [&](StreamStep by) {
        return kernel::to_unit_float(
            host_block(1 + by.seed, pixel + by.pixel, (1 + by.sample) << 30)[0]);
      };
      return Vec2{first_draw({}), first_draw(step)};
    };
    EXPECT_TRUE(points_follow(pair, [](Vec2 /*point*/) { return 1.0; }))
        << "seed + " << step.seed << ", pixel + " << step.pixel << ", sample + " << step.sample;
  }
}

using Passes = OnDevice;
LAMBENT_TEST_ON_EVERY_DEVICE(Passes);

// A kernel that began each pass with the same state would add the same noise again.
TEST_P(Passes, HaveUncorrelatedNoise) {
  Scene scene{
      .materials = {{.color = {Rgb::all(0.6f)}}},
      .spheres = {{.centre = {0, -1000, 0}, .radius = 1000}},
      .cameras = {{.look_from = {0, 1, 1}, .look_at = {}, .orthographic_height = 0.1}},
      .environment = Environment{.source = Gradient{{0, 0, 0}, {2, 2, 2}}, .shadow_rays = false},
      .settings = {.size = Size{128, 128}, .spp = 4, .sampler = SamplerKind::random}};
  const Image first = render(scene);
  renderer().set_goal({.spp = 8});
  renderer().render();
  const Image both = renderer().image();

  // The floor is 1 everywhere, but for noise.
  double shared = 0;
  double power = 0;
  for (size_t i = 0; i < first.pixels().size(); ++i) {
    const double early = first.pixels()[i].x - 1;
    shared += early * (2 * (both.pixels()[i].x - 1) - early);
    power += early * early;
  }
  EXPECT_LT(std::abs(shared / power), 4.0 / 128);
}

}  // namespace
}  // namespace lambent::test
