#include "device/host_streams.hpp"
#include "support/rendering.hpp"

namespace lambent::test {
namespace {

TEST(PhiloxStreams, StartWithThePublishedWords) {
  EXPECT_EQ(host_block(0, 0, 0), (kernel::Block{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  // Random123's known answer for the digits of pi, which pins the order of all six input words.
  EXPECT_EQ(host_block(0x299f31d0'a4093822, 0x03707344'13198a2e, 0x85a308d3'243f6a88),
            (kernel::Block{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
}

TEST(DeviceChoice, ReadsAnIndexAndRefusesOtherNames) {
  EXPECT_EQ(DeviceChoice::parse("cuda:12").gpu, 12);
  EXPECT_EQ(DeviceChoice::parse("cuda").gpu, std::nullopt);
  for (const char* name : {"", "gpu", "cuda:", "cuda:-1", "cuda:1x", "cuda:99999999999"}) {
    EXPECT_THAT([&] { DeviceChoice::parse(name); }, throws_input_error("expected auto")) << name;
  }
}

TEST(DeviceChoice, AbsentGpuIsAFailureOfTheSystem) {
  EXPECT_THROW(open_device(DeviceChoice::parse("cuda:999")), SystemError);
}

using AnyDevice = OnDevice;
LAMBENT_TEST_ON_EVERY_DEVICE(AnyDevice);

TEST_P(AnyDevice, IsTheKindAskedFor) {
  EXPECT_THAT(open()->name(), testing::StartsWith(GetParam()));
}

TEST_P(AnyDevice, NeedsNoMoreMemoryForMoreSamples) {
  const auto bytes_at = [&](uint32_t spp) {
    renderer().set_scene(example_scene("cornell", {256, 256}, spp));
    return renderer().statistics().device_bytes;
  };
  const uint64_t bytes = bytes_at(1 << 12);
  EXPECT_GT(bytes, sizeof(kernel::FilmPixel) * 256 * 256);
  EXPECT_EQ(bytes_at(most_samples_per_pixel), bytes);
}

TEST_P(AnyDevice, DropsAndCountsSamplesThatAreNotFinite) {
  Scene scene = example_scene("cornell", {8, 8}, 4);
  scene.instances.clear();
  scene.materials = {{.emission = {Rgb::all(infinity)}}};
  scene.meshes.clear();
  scene.spheres = {{.centre = scene.cameras[0].look_from}};
  renderer().set_scene(scene);
  renderer().render();
  EXPECT_EQ(renderer().statistics().nonfinite_samples, 8U * 8 * 4);
  EXPECT_TRUE(same_bits(renderer().image(), Image({8, 8})));
}

}  // namespace
}  // namespace lambent::test
