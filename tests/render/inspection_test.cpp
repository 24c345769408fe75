#include "lambent/render/inspection.hpp"

#include <cstdio>

#include "support/rendering.hpp"

namespace lambent::test {
namespace {

TEST(Replay, SamplesAddUpToTheRenderedPixel) {
  constexpr uint32_t count = 6;
  const Scene scene = example_scene("cornell", {9, 7}, count);
  Renderer renderer(open_device(DeviceChoice::parse("cpu")));
  renderer.set_scene(scene);
  renderer.render();
  for (const auto& [x, y] : {std::pair{2U, 1U}, {4U, 3U}, {7U, 6U}}) {
    Vec3d sum{};
    for (uint32_t sample = 0; sample < count; ++sample) {
      std::vector<std::string> lines;
      replay(scene, x, y, sample, [&](const std::string& line) { lines.push_back(line); });
      EXPECT_THAT(lines.at(0), testing::StartsWith("camera ray from (0, 1, 3.9"));
      Rgb found{};
      ASSERT_EQ(
          std::sscanf(lines.back().c_str(), "radiance (%f, %f, %f)", &found.x, &found.y, &found.z),
          3);
      sum += to_double(found);
    }
    EXPECT_GT(sum.x, 0);
    EXPECT_TRUE(to_float(sum / double{count}) == renderer.image().at(x, y)) << x << ',' << y;
  }
}

using ComparingWithCpu = OnDevice;
LAMBENT_TEST_ON_EVERY_DEVICE(ComparingWithCpu);

TEST_P(ComparingWithCpu, AgreesOnTheExamples) {
  for (const char* name : {"cornell", "layers", "showcase", "weekend"}) {
    for (const uint32_t spp : {1, 300}) {
      const Image picture =
          render(example_scene(name, spp == 1 ? Size{64, 48} : Size{16, 12}, spp));
      const Agreement agreement = compare_with_cpu(renderer(), picture);
      EXPECT_TRUE(agreement.holds()) << name << " at " << spp << ": " << agreement.outliers
                                     << " outliers, and a mean off by " << agreement.mean_error;
    }
  }
}

TEST_P(ComparingWithCpu, RejectsASpoiltPicture) {
  for (const char* name : {"cornell", "weekend"}) {
    SCOPED_TRACE(name);
    const Image good = render(example_scene(name, {48, 48}, 64));
    const auto passes = [&](const auto& pixel_at) {
      Image picture = good;
      for (uint32_t y = 0; y < good.height(); ++y) {
        for (uint32_t x = 0; x < good.width(); ++x) picture.at(x, y) = pixel_at(x, y);
      }
      return compare_with_cpu(renderer(), picture).holds();
    };
    EXPECT_TRUE(passes([&](uint32_t x, uint32_t y) { return good.at(x, y); }));
    EXPECT_FALSE(passes([&](uint32_t x, uint32_t y) { return good.at(x, y) * 0.95f; }));
    EXPECT_FALSE(passes([&](uint32_t x, uint32_t y) { return good.at((x + 3) % 48, y); }));
    EXPECT_FALSE(
        passes([&](uint32_t x, uint32_t y) { return y / 6 == 3 ? Rgb{} : good.at(x, y); }));
    EXPECT_FALSE(passes([&](uint32_t x, uint32_t y) { return good.at(x, y) * NAN; }));
  }
}

}  // namespace
}  // namespace lambent::test
