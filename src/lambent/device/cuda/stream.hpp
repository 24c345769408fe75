#pragma once

#include <memory>

#include "lambent/device/cuda/check.hpp"

namespace lambent::cuda {

/// For copies that need not wait for the kernels that are running.
class SideStream {
 public:
  SideStream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    stream_.reset(stream);
  }

  cudaStream_t get() const { return stream_.get(); }
  void wait() const { check(cudaStreamSynchronize(get()), "copying device memory"); }

 private:
  struct Destroy {
    void operator()(cudaStream_t stream) const { check_release(cudaStreamDestroy(stream)); }
  };
  std::unique_ptr<CUstream_st, Destroy> stream_;
};

}  // namespace lambent::cuda
