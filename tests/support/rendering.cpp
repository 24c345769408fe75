#include "support/rendering.hpp"

#include <cstdlib>

#include "lambent/image/compare.hpp"
#include "lambent/io/load_scene.hpp"

namespace lambent::test {

std::string gpu_problem() {
  try {
    open_device(DeviceChoice::parse("cuda"));
    return "";
  } catch (const SystemError& error) {
    return error.what();
  }
}

void OnDevice::SetUp() {
  if (const std::string problem = on_gpu() ? gpu_problem() : ""; !problem.empty()) {
    const char* required = std::getenv("LAMBENT_REQUIRE_GPU");
    if (required != nullptr && std::string_view(required) == "1") FAIL() << problem;
    GTEST_SKIP() << problem;
  }
  renderer_.emplace(open());
}

Image OnDevice::render(const Scene& scene) {
  renderer().set_scene(scene);
  EXPECT_TRUE(renderer().render());
  EXPECT_EQ(renderer().statistics().nonfinite_samples, 0U);
  return renderer().image();
}

Scene example_scene(const std::string& name, Size size, uint32_t spp) {
  Scene scene = load_scene(source_dir() / "scenes" / (name + ".json"));
  scene.settings.size = size;
  scene.settings.spp = spp;
  return scene;
}

testing::AssertionResult same_bits(const Image& a, const Image& b) {
  const Difference difference = compare(a, b);
  return testing::AssertionResult(difference.differing_pixels == 0)
         << difference.differing_pixels << " of " << a.size().area()
         << " pixels differ, by an RMSE of " << difference.rmse;
}

}  // namespace lambent::test
