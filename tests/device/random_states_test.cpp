// The cuRAND states that `render_init` stores are where the GPU's random numbers come from.
#include "device/host_streams.hpp"
#include "lambent/device/cuda/cuda_device.hpp"
#include "lambent/image/compare.hpp"
#include "support/rendering.hpp"

namespace lambent::test {
namespace {

constexpr Size size{33, 21};

/// A renderer, and a way into its device.
struct Gpu {
  explicit Gpu(std::unique_ptr<Device> device)
      : buffer(dynamic_cast<cuda::CudaDevice&>(*device).random_states()),
        renderer(std::move(device)) {}

  std::vector<cuda::RandomState> states() const {
    std::vector<cuda::RandomState> copy(buffer.size());
    buffer.download(copy);
    return copy;
  }

  cuda::Buffer<cuda::RandomState>& buffer;
  Renderer renderer;
};

using RandomStates = OnDevice;
LAMBENT_TEST_ON(RandomStates, "cuda");

TEST_P(RandomStates, ReplacingOneChangesThatPixelAlone) {
  constexpr uint32_t x = 16;
  constexpr uint32_t y = 7;
  Scene scene = example_scene("cornell", size, 16);
  for (const SamplerKind sampler : {SamplerKind::sobol, SamplerKind::random}) {
    scene.settings.sampler = sampler;
    const Image untouched = render(scene);

    Gpu gpu(open());
    gpu.renderer.set_scene(scene);
    std::vector<cuda::RandomState> states = gpu.states();
    states.at(y * size.width + x) = states[0];
    gpu.buffer.upload(states);
    gpu.renderer.render();
    const Image altered = gpu.renderer.image();
    EXPECT_NE(altered.at(x, y), untouched.at(x, y));
    EXPECT_EQ(compare(altered, untouched).differing_pixels, 1U);
  }
}

TEST_P(RandomStates, HoldTheWordsOfTheCpuBeforeAndAfterRendering) {
  Scene scene = example_scene("cornell", size, 16);
  scene.settings.seed = 0x01234567'89abcdef;
  scene.settings.sampler = SamplerKind::random;
  Gpu gpu(open());
  gpu.renderer.set_scene(scene);
  for (const char* moment : {"before", "after"}) {
    const std::vector<cuda::RandomState> states = gpu.states();
    ASSERT_EQ(states.size(), size.area());
    for (size_t pixel = 0; pixel < states.size(); ++pixel) {
      const uint4 words = states[pixel].output;
      ASSERT_EQ((kernel::Block{words.x, words.y, words.z, words.w}),
                host_block(scene.settings.seed, pixel, 0))
          << "pixel " << pixel << " " << moment;
    }
    gpu.renderer.render();
  }
}

TEST_P(RandomStates, LeadLaterSamplesAlongThePathsOfTheCpu) {
  Scene scene = example_scene("cornell", size, 16);
  for (const SamplerKind sampler : {SamplerKind::sobol, SamplerKind::random}) {
    scene.settings.sampler = sampler;
    scene.settings.seed = 0x01234567'89abcdef;
    Renderer cpu(open_device(DeviceChoice::parse("cpu")));
    cpu.set_scene(scene);
    cpu.render();
    const double same_seed = compare(render(scene), cpu.image()).relative_mse;
    ++scene.settings.seed;
    EXPECT_LT(same_seed, compare(render(scene), cpu.image()).relative_mse / 20);
  }
}

}  // namespace
}  // namespace lambent::test
