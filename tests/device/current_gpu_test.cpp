// The real driver's side of several_gpus_test.cpp.
#include <dlfcn.h>

#include <future>

#include "lambent/device/cuda/cuda_snapshot.hpp"
#include "support/rendering.hpp"

namespace lambent::test {
namespace {

void* current_context() {
  void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
  void* context = nullptr;
  reinterpret_cast<int (*)(void**)>(dlsym(driver, "cuCtxGetCurrent"))(&context);
  dlclose(driver);
  return context;
}

using CurrentGpu = OnDevice;
LAMBENT_TEST_ON(CurrentGpu, "cuda");

TEST_P(CurrentGpu, RenderingLeavesTheCallersContextAsItWas) {
  const auto render_and_release = [] {
    void* const before = current_context();
    {
      Renderer renderer(open());
      renderer.set_scene(example_scene("showcase", {8, 8}, 1));
      renderer.render();
      EXPECT_EQ(current_context(), before);
    }
    EXPECT_EQ(current_context(), before);
    return before;
  };
  EXPECT_EQ(std::async(std::launch::async, render_and_release).get(), nullptr);

  int count = 0;
  cuda::check(cudaGetDeviceCount(&count), "counting GPUs");
  const cuda::GpuScope callers(count - 1);
  EXPECT_NE(render_and_release(), nullptr);
}

TEST_P(CurrentGpu, AThreadThatHasNoneFreesASnapshot) {
  const cuda::GpuScope scope(0);
  auto snapshot = std::make_unique<cuda::CudaSnapshot>(Size{64, 64}, 0, cuda::Buffer<Vec4>(4096));
  const void* const memory = snapshot->pixels().view().data;
  const auto kind_of_memory = [&] {
    cudaPointerAttributes attributes{};
    cuda::check_release(cudaPointerGetAttributes(&attributes, memory));
    return attributes.type;
  };
  ASSERT_EQ(kind_of_memory(), cudaMemoryTypeDevice);
  std::async(std::launch::async, [&] {
    snapshot.reset();
    EXPECT_EQ(current_context(), nullptr);
  }).get();
  EXPECT_EQ(kind_of_memory(), cudaMemoryTypeUnregistered);
}

}  // namespace
}  // namespace lambent::test
