// What users are told when the GPU fails, and what they keep.
#include "lambent/device/cuda/advice.hpp"
#include "lambent/device/cuda/buffer.hpp"
#include "lambent/render/checkpoint.hpp"
#include "support/rendering.hpp"

namespace lambent::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(CudaAdvice, TellsNoDriverFromAnOldOne) {
  EXPECT_EQ(cuda::advice_for(cudaErrorInsufficientDriver, {.driver = 0, .runtime = 13000}),
            "no NVIDIA driver is installed");
  EXPECT_THAT(cuda::advice_for(cudaErrorInsufficientDriver, {.driver = 12040, .runtime = 13000}),
              HasSubstr("update the driver"));
}

TEST(CudaAdvice, NamesDriverRuntimeCardAndCodeWhereTheyDoNotFit) {
  const cuda::Circumstances known{12040, 13000, 86, "sm_90, sm_100"};
  for (const int error : {35, 209, 222}) {
    EXPECT_THAT(cuda::advice_for(static_cast<cudaError_t>(error), known),
                AllOf(HasSubstr("driver supports CUDA 12.4"), HasSubstr("has CUDA 13.0"),
                      HasSubstr("card is sm_86"), HasSubstr("code for sm_90, sm_100"),
                      HasSubstr(error == 35 ? "update" : "ARCHITECTURES=86-real")));
  }
}

TEST(CudaAdvice, PointsToTheCheckpointAfterAnErrorThatLasts) {
  for (const int error : {700, 702, 714, 716, 719}) {
    EXPECT_THAT(cuda::advice_for(static_cast<cudaError_t>(error), {.driver = 13000}),
                AllOf(HasSubstr("cannot use the GPU again"), HasSubstr("--checkpoint")));
  }
}

TEST(CudaCheck, NamesTheOperationTheLineTheDeviceAndARemedy) {
  const std::string place = "trouble_test.cpp:" + std::to_string(__LINE__ + 1) + "); ";
  const auto fail = [] { cuda::check(cudaErrorLaunchTimeout, "juggling"); };
  EXPECT_THAT(
      fail,
      testing::ThrowsMessage<SystemError>(AllOf(
          HasSubstr("juggling failed on cuda:0"), HasSubstr("error 702"), HasSubstr(place),
          testing::EndsWith(cuda::advice_for(cudaErrorLaunchTimeout, cuda::circumstances_of(0))))));
}

class GpuTrouble : public OnDevice {
 protected:
  static uint64_t free_bytes() {
    size_t free = 0;
    size_t total = 0;
    cuda::check(cudaMemGetInfo(&free, &total), "asking for the free memory");
    return free;
  }

  /// Takes all of the GPU's memory but about that much.
  static auto take_all_but(uint64_t bytes) {
    using Mebibyte = std::array<char, 1 << 20>;
    return cuda::Buffer<Mebibyte>((free_bytes() - bytes) / sizeof(Mebibyte));
  }
};
LAMBENT_TEST_ON(GpuTrouble, "cuda");

TEST_P(GpuTrouble, AFailedAllocationGivesTheBytesWantedAndFree) {
  using Gibibyte = std::array<char, 1 << 30>;
  EXPECT_THAT([] { cuda::Buffer<Gibibyte>(10'000); },
              testing::ThrowsMessage<SystemError>(
                  AllOf(HasSubstr("allocating 10737418240000 bytes"), HasSubstr("GB) are free"))));
  EXPECT_FALSE(same_bits(render(example_scene("cornell", {8, 8}, 1)), Image({8, 8})));
}

TEST_P(GpuTrouble, ACrowdedGpuRendersInPartsAndAFullOneRefusesEarly) {
  const Scene scene = example_scene("cornell", {4096, 4096}, 2);
  const Image expected = render(scene);
  render(example_scene("cornell", {8, 8}, 1));
  {
    const auto taken = take_all_but(100 << 20);
    EXPECT_THAT(
        [&] { renderer().set_scene(scene); },
        testing::ThrowsMessage<SystemError>(AllOf(HasSubstr(" need "), HasSubstr("are free"))));
  }
  const auto taken = take_all_but(1200 << 20);
  EXPECT_TRUE(same_bits(render(scene), expected));
  EXPECT_GT(renderer().statistics().parts, 1U);
}

TEST_P(GpuTrouble, AnIllegalAddressLeavesTheLastCheckpointToResumeFrom) {
  if (kernel::is_checked) GTEST_SKIP() << "a checked build stops before it";
  // The process that dies runs this test from its start, and must find the same folder.
  const TemporaryDirectory folder;
  setenv("LAMBENT_TEST_CHECKPOINT", (folder / "checkpoint").c_str(), 0);
  const std::filesystem::path file = std::getenv("LAMBENT_TEST_CHECKPOINT");
  Scene scene = example_scene("cornell", {512, 512}, 256);
  // Otherwise the host would probe the damaged BVH first.
  scene.settings.guiding = Guiding::off;

  const auto crash = [&] {
    Checkpoint checkpoint(file, scene);
    const auto geometry = std::make_shared<bake::Geometry>(bake::bake_geometry(scene));
    renderer().set_scene(scene, Changes::all(), geometry);
    renderer().render([](double /*share*/) { return false; });
    checkpoint.save(renderer());
    for (kernel::Bvh8Node& node : geometry->arrays.nodes) node.first_primitive = 0xf000'0000;
    renderer().set_scene(scene, Changes::all(), geometry);
    int failures = 0;
    for (const std::function<void()>& step : std::vector<std::function<void()>>{
             [&] { renderer().render(); }, [&] { checkpoint.save(renderer()); },
             [&] { renderer().image(); }}) {
      try {
        step();
      } catch (const SystemError& error) {
        std::cerr << error.what() << '\n';
        ++failures;
      }
    }
    std::filesystem::remove_all(folder.path());
    std::_Exit(failures);
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(crash(), testing::ExitedWithCode(3),
              "failed on cuda:0: an illegal memory access.*error 700.*--checkpoint");
  unsetenv("LAMBENT_TEST_CHECKPOINT");

  const Image expected = render(scene);
  renderer().set_scene(scene);
  ASSERT_TRUE(Checkpoint(file, scene).resume(renderer()));
  EXPECT_GT(renderer().statistics().samples, 0U);
  renderer().render();
  EXPECT_TRUE(same_bits(renderer().image(), expected));
}

}  // namespace
}  // namespace lambent::test
