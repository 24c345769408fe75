// Owned texture memory and texture objects.
#pragma once

#include "lambent/device/cuda/owned.hpp"
#include "lambent/image/image.hpp"
#include "lambent/kernel/materials/texture.hpp"

namespace lambent::cuda {

/// A bitmap on the device, still eight bits a channel.
class TexelArray {
 public:
  explicit TexelArray(const Bitmap& bitmap);

  cudaArray_t get() const { return array_.get(); }

 private:
  using Array = Owned<cudaArray_t, cudaFreeArray>;
  Array array_;
};

/// One way for the texture units to read an array, which must outlive it.
class TextureObject {
 public:
  TextureObject(const TexelArray& texels, kernel::TexelFormat format);

  kernel::TextureHandle handle() const { return {.cuda = object_.get()}; }

 private:
  using Object = Owned<cudaTextureObject_t, cudaDestroyTextureObject>;
  Object object_;
};

}  // namespace lambent::cuda
