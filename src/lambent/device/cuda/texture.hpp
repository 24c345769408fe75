// Owned texture memory and texture objects.
#pragma once

#include <memory>

#include "lambent/device/cuda/check.hpp"
#include "lambent/image/image.hpp"
#include "lambent/kernel/materials/texture.hpp"

namespace lambent::cuda {

/// A bitmap on the device, still eight bits a channel.
class TexelArray {
 public:
  explicit TexelArray(const Bitmap& bitmap);

  cudaArray_t get() const { return array_.get(); }

 private:
  struct Free {
    void operator()(cudaArray_t array) const { check_release(cudaFreeArray(array)); }
  };
  std::unique_ptr<cudaArray, Free> array_;
};

/// One way for the texture units to read an array, which must outlive it.
class TextureObject {
 public:
  TextureObject(const TexelArray& texels, kernel::TexelFormat format);
  ~TextureObject() { check_release(cudaDestroyTextureObject(object_)); }
  TextureObject(const TextureObject&) = delete;
  TextureObject& operator=(const TextureObject&) = delete;

  kernel::TextureHandle handle() const { return {.cuda = object_}; }

 private:
  cudaTextureObject_t object_ = 0;
};

}  // namespace lambent::cuda
