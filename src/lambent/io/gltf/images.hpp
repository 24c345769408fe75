// The pictures behind textures.
#pragma once

#include "lambent/image/image.hpp"
#include "lambent/io/gltf/buffers.hpp"

namespace lambent::gltf {

/// Decoding takes most of a load, so images are first collected and then decoded side by side.
class Images {
 public:
  Images(const Document& document, Buffers& buffers);

  /// The bitmap is empty until `decode`. Errors name the first `material` to ask for the image.
  std::shared_ptr<const Bitmap> request(const JsonValue& reference, const JsonValue& material);
  /// If several fail, the error is that of the earliest request, whatever the threads' timing.
  void decode();

 private:
  struct Request {
    JsonValue image;
    JsonValue material;
    std::string_view bytes;
    std::shared_ptr<Bitmap> bitmap;
  };

  std::string_view encoded_bytes(const JsonValue& image, const JsonValue& material);
  std::shared_ptr<const Bitmap> enqueue(const JsonValue& image, const JsonValue& material);

  Buffers& buffers_;
  Collection<std::shared_ptr<const Bitmap>> images_;
  std::vector<Request> requests_;
  /// Keyed by where the bytes lie, since several images may name one file.
  std::map<std::pair<const void*, size_t>, std::shared_ptr<Bitmap>> bitmaps_;
};

}  // namespace lambent::gltf
