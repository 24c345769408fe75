// One suite on every back end.
#pragma once

#include "lambent/render/renderer.hpp"
#include "support/files.hpp"

namespace lambent::test {

/// Why there is no GPU to render on; empty if there is one.
std::string gpu_problem();

/// A fixture whose parameter names a device. Without a GPU "cuda" is skipped, or fails if
/// LAMBENT_REQUIRE_GPU=1 is in the environment.
class OnDevice : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;

  static bool on_gpu() { return GetParam() != "cpu"; }
  /// The GPU is given more samples, and held to the same tolerances.
  static uint32_t samples(uint32_t on_cpu) { return on_gpu() ? 16 * on_cpu : on_cpu; }
  static std::unique_ptr<Device> open() { return open_device(DeviceChoice::parse(GetParam())); }

  /// Fails the test if any sample is not finite.
  Image render(const Scene& scene);
  Renderer& renderer() { return *renderer_; }

 private:
  std::optional<Renderer> renderer_;
};

#define LAMBENT_TEST_ON(Suite, ...)                                                             \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn<std::vector<std::string>>({__VA_ARGS__}), \
                           [](const auto& device) { return device.param; })
#define LAMBENT_TEST_ON_EVERY_DEVICE(Suite) LAMBENT_TEST_ON(Suite, "cpu", "cuda")

/// One of the files in `scenes/`, by its stem.
Scene example_scene(const std::string& name, Size size, uint32_t spp);

testing::AssertionResult same_bits(const Image& a, const Image& b);

}  // namespace lambent::test
