// Many renders in one process, and more samples in one render than 32 bits count.
#include <malloc.h>

#include <fmt/core.h>

#include "lambent/io/image/image_file.hpp"
#include "lambent/io/load_scene.hpp"
#include "support/program.hpp"
#include "support/random.hpp"
#include "support/rendering.hpp"

namespace lambent::test {
namespace {

using Endurance = OnDevice;
LAMBENT_TEST_ON_EVERY_DEVICE(Endurance);

/// They differ in size, in the kernel that they need, and in the length of every array. The last is
/// guided, and the smallest, since training takes far longer than the picture.
std::string assorted_scene(uint32_t number) {
  constexpr std::array materials{
      R"({"type": "diffuse"})", R"({"type": "dielectric"})",
      R"({"type": "pbr", "color": {"checker": [0.1, 0.9]}, "sheen": {}})",
      R"({"type": "emissive"})"};
  std::string shapes;
  for (uint32_t i = 0; i <= number; ++i) {
    shapes += fmt::format(R"({}{{"type": "{}": 0.5, "center": [{}, 0, 0], "material": {}}})",
                          i == 0 ? "" : ",",
                          number % 3 == 0 ? R"(sphere", "radius)" : R"(box", "size)", 0.4 * i - 2,
                          materials[(i + number) % min<size_t>(number + 1, materials.size())]);
  }
  return fmt::format(R"({{"version": 1, "camera": {{"look_from": [0, 2, 5], "look_at": [0, 0, 0]}},
      "environment": {{"type": "gradient", "bottom": 0.1, "top": 1}}, "shapes": [{}],
      "render": {{"size": [{}, {}], "spp": {}, "seed": {}, "guiding": "{}"}}}})",
                     shapes, 5 + (9 - number) * 7 % 31, 3 + (9 - number) * 5 % 23, 1 + number % 3,
                     number, number == 9 ? "on" : "off");
}

TEST_P(Endurance, AThousandRendersGiveTheBitsOfFreshProcessesInTheSameMemory) {
  const TemporaryDirectory folder;
  std::vector<std::pair<Scene, Image>> cases;
  for (uint32_t i = 0; i < 10; ++i) {
    const auto file = folder.write("scene.json", assorted_scene(i));
    const Outcome fresh =
        run_lambent(folder.path(), {"render", file, "-o", "fresh.pfm", "--device", GetParam()});
    ASSERT_EQ(fresh.status, 0) << fresh.errors;
    cases.emplace_back(load_scene(file), read_image(folder / "fresh.pfm"));
  }

  const std::unique_ptr<Device> onlooker = open();
  const auto memory_after = [&](int renders) {
    Random random;
    for (int i = 0; i < renders && !HasFailure(); ++i) {
      const auto& [scene, expected] = cases[static_cast<size_t>(random.between(0, 10))];
      // Every tenth has a renderer of its own.
      std::optional<Renderer> own;
      Renderer& used = i % 10 == 0 ? own.emplace(open()) : renderer();
      used.set_scene(scene);
      used.render();
      EXPECT_TRUE(same_bits(used.image(), expected)) << "render " << i;
    }
    renderer().set_scene(cases[0].first);
    return std::pair(mallinfo2().uordblks + mallinfo2().hblkhd,
                     onlooker->memory().for_frames.value_or(0));
  };
  const auto [host_before, device_free_before] = memory_after(200);
  const auto [host_after, device_free_after] = memory_after(1000);
  EXPECT_LT(host_after, host_before + 128 * 1000) << "128 bytes a render";
  EXPECT_GE(device_free_after, device_free_before);
}

using GpuEndurance = OnDevice;
LAMBENT_TEST_ON(GpuEndurance, "cuda");

TEST_P(GpuEndurance, CountsMoreSamplesThan32BitsHold) {
  Scene scene{.cameras = {Camera{}},
              .environment = Environment{Gradient{Rgb::all(0.7f), Rgb::all(0.7f)}}};
  scene.settings = {.size = Size{1920, 1080}, .spp = 2100};
  EXPECT_TRUE(same_bits(render(scene), Image({1920, 1080}, Rgb::all(0.7f))));
  EXPECT_EQ(renderer().statistics().samples, 4'354'560'000U);
  EXPECT_EQ(renderer().statistics().rays, 4'354'560'000U);
}

}  // namespace
}  // namespace lambent::test
