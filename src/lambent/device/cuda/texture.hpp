// Owned texture memory and texture objects.
#pragma once

#include "lambent/device/cuda/owned.hpp"
#include "lambent/image/texture_image.hpp"
#include "lambent/kernel/materials/texture.hpp"

namespace lambent::cuda {

/// A picture on the device, in the same depth as on the host.
class TexelArray {
 public:
  explicit TexelArray(const TextureImage& image);

  cudaArray_t get() const { return array_.get(); }
  bool holds_floats() const { return holds_floats_; }

 private:
  using Array = Owned<cudaArray_t, cudaFreeArray>;
  Array array_;
  bool holds_floats_;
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
