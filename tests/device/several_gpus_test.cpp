// Which GPU is current when CUDA's objects go. It runs on fake_cuda.hpp, and needs no GPU.
#include "device/fake_cuda.hpp"
#include "lambent/device/cuda/cuda_snapshot.hpp"
#include "lambent/device/cuda/texture.hpp"
#include "support/files.hpp"

// In place of check.cpp, which asks the driver for advice.
void lambent::cuda::check(cudaError_t status, std::string_view operation, const char* /*file*/,
                          int /*line*/) {
  if (status != cudaSuccess) throw SystemError(std::string(operation));
}
void lambent::cuda::check_release(cudaError_t /*status*/) noexcept {}

namespace lambent::test {
namespace {

using testing::ElementsAre;
using Release = FakeCuda::Release;

class SeveralGpus : public testing::Test {
 protected:
  SeveralGpus() { fake_cuda() = {}; }

  static cuda::Buffer<Vec4> buffer_on(int gpu) {
    const cuda::GpuScope scope(gpu);
    return cuda::Buffer<Vec4>(1);
  }
};

TEST_F(SeveralGpus, EveryObjectGoesWithItsOwnGpuCurrent) {
  struct Objects {
    cuda::CudaSnapshot snapshot{{1, 1}, 2, cuda::Buffer<Vec4>(1)};
    cuda::TexelArray texels{TextureImage(Bitmap({1, 1}))};
    cuda::TextureObject texture{texels, {}};
  };
  fake_cuda().current = 1;
  std::optional<Objects> objects;
  {
    const cuda::GpuScope scope(2);
    objects.emplace();
  }
  EXPECT_EQ(fake_cuda().current, 1);
  Vec4 pixel{};
  objects->snapshot.read(0, 1, {&pixel, 1});
  EXPECT_EQ(fake_cuda().current, 1);
  objects.reset();
  EXPECT_EQ(fake_cuda().releases, std::vector(4, Release{2, 2}));
  EXPECT_EQ(fake_cuda().current, 1);
}

TEST_F(SeveralGpus, ABufferTakesItsGpuAlongWhenItMoves) {
  cuda::Buffer<Vec4> buffer = buffer_on(1);
  buffer = buffer_on(2);
  EXPECT_THAT(fake_cuda().releases, ElementsAre(Release{1, 1}));
  buffer = {};
  buffer = {};
  EXPECT_THAT(fake_cuda().releases, ElementsAre(Release{1, 1}, Release{2, 2}));
}

TEST_F(SeveralGpus, AThreadWithoutAGpuStartsNoContextOnTheFirst) {
  buffer_on(3);
  EXPECT_EQ(fake_cuda().current, std::nullopt);
  EXPECT_THAT(fake_cuda().started, ElementsAre(3));
}

TEST_F(SeveralGpus, OneThatFailsIsAnErrorExceptWhenReleasing) {
  fake_cuda().current = 1;
  cuda::Buffer<Vec4> buffer = buffer_on(2);
  fake_cuda().broken = {2};
  EXPECT_THROW(buffer_on(2), SystemError);
  buffer = {};
  EXPECT_EQ(fake_cuda().releases.size(), 1U);
  EXPECT_EQ(fake_cuda().current, 1);
}

}  // namespace
}  // namespace lambent::test
