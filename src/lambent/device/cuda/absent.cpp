// The GPU back end of a build without the CUDA Toolkit.
#include "lambent/device/cuda/cuda.hpp"

namespace lambent::cuda {

GpuList list_gpus() { return {.problem = "this program was built without the CUDA Toolkit"}; }

void* stream_of_each_thread() { return nullptr; }

std::unique_ptr<Device> open_device(int /*index*/) { throw SystemError(list_gpus().problem); }

std::optional<bake::IndexedBvh8> build_bvh(int /*gpu*/, const bake::PrimitiveList& /*primitives*/) {
  throw SystemError(list_gpus().problem);
}

std::unique_ptr<Snapshot> make_snapshot(Size /*size*/, size_t /*unit_count*/, int /*gpu*/) {
  throw SystemError(list_gpus().problem);
}

void download(int /*gpu*/, const void* /*from*/, std::span<std::byte> /*to*/) {
  throw SystemError(list_gpus().problem);
}

}  // namespace lambent::cuda
