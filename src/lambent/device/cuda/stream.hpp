#pragma once

#include "lambent/device/cuda/owned.hpp"

namespace lambent::cuda {

/// For copies that need not wait for the kernels that are running.
class SideStream {
 public:
  SideStream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    stream_ = Stream(stream);
  }

  cudaStream_t get() const { return stream_.get(); }
  void wait() const { check(cudaStreamSynchronize(get()), "copying device memory"); }

 private:
  using Stream = Owned<cudaStream_t, cudaStreamDestroy>;
  Stream stream_;
};

}  // namespace lambent::cuda
