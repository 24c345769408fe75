#include "lambent/device/gl_link.hpp"

#include <cuda_gl_interop.h>

#include "lambent/device/cuda/cuda_snapshot.hpp"

namespace lambent {
namespace cuda {
namespace {

class CudaGlLink final : public GlLink {
 public:
  explicit CudaGlLink(cudaGraphicsResource_t texture) : texture_(texture) {}

  void copy(const Snapshot& snapshot) override {
    const auto& source = dynamic_cast<const CudaSnapshot&>(snapshot);
    const GpuScope scope = source.select_gpu();
    cudaGraphicsResource_t texture = texture_.get();
    cudaStream_t stream = source.stream().get();
    cudaArray_t array = nullptr;
    check(cudaGraphicsMapResources(1, &texture, stream), "mapping an OpenGL texture");
    check(cudaGraphicsSubResourceGetMappedArray(&array, texture, 0, 0),
          "mapping an OpenGL texture");
    source.pixels().copy_rows_to(array, source.size().width, source.stream());
    check(cudaGraphicsUnmapResources(1, &texture, stream), "unmapping an OpenGL texture");
    source.stream().wait();
  }

 private:
  Owned<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> texture_;
};

}  // namespace
}  // namespace cuda

std::unique_ptr<GlLink> GlLink::open(uint32_t texture, const Snapshot& example) {
  const auto* snapshot = dynamic_cast<const cuda::CudaSnapshot*>(&example);
  if (snapshot == nullptr) return nullptr;
  const cuda::GpuScope scope = snapshot->select_gpu();
  cudaGraphicsResource_t resource = nullptr;
  const cudaError_t status = cudaGraphicsGLRegisterImage(&resource, texture, GL_TEXTURE_2D,
                                                         cudaGraphicsRegisterFlagsWriteDiscard);
  cuda::check_release(status);
  return status == cudaSuccess ? std::make_unique<cuda::CudaGlLink>(resource) : nullptr;
}

}  // namespace lambent
