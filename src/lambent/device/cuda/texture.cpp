#include "lambent/device/cuda/texture.hpp"

#include <fmt/core.h>

namespace lambent::cuda {
namespace {

cudaTextureAddressMode address_mode(Wrap wrap) {
  if (wrap == Wrap::clamp) return cudaAddressModeClamp;
  return wrap == Wrap::mirror ? cudaAddressModeMirror : cudaAddressModeWrap;
}

}  // namespace

TexelArray::TexelArray(const TextureImage& image)
    : holds_floats_(image.depth() == TexelDepth::floats) {
  const auto [width, height] = image.size();
  const int bits = 8 << static_cast<int>(image.depth());
  const cudaChannelFormatDesc channels{
      bits, bits, bits, bits,
      holds_floats_ ? cudaChannelFormatKindFloat : cudaChannelFormatKindUnsigned};
  cudaArray_t array = nullptr;
  check(cudaMallocArray(&array, &channels, width, height),
        fmt::format("allocating a {}x{} texture", width, height));
  array_ = Array(array);
  const size_t row_bytes = image.bytes().size() / height;
  check(::cudaMemcpy2DToArray(array, 0, 0, image.bytes().data(), row_bytes, row_bytes, height,
                              cudaMemcpyHostToDevice),
        "uploading a texture");
}

TextureObject::TextureObject(const TexelArray& texels, kernel::TexelFormat format) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = texels.get();
  cudaTextureDesc reading{};
  reading.addressMode[0] = address_mode(format.wrap_u);
  reading.addressMode[1] = address_mode(format.wrap_v);
  reading.filterMode =
      format.filter == TextureFilter::nearest ? cudaFilterModePoint : cudaFilterModeLinear;
  reading.readMode = texels.holds_floats() ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
  reading.sRGB = format.srgb ? 1 : 0;
  reading.normalizedCoords = 1;
  cudaTextureObject_t object = 0;
  check(cudaCreateTextureObject(&object, &resource, &reading, nullptr), "creating a texture");
  object_ = Object(object);
}

}  // namespace lambent::cuda
