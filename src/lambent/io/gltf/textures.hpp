// A material's textures: their images, samplers and transforms.
#pragma once

#include <set>

#include "lambent/io/bitmap_pool.hpp"
#include "lambent/io/gltf/buffers.hpp"
#include "lambent/scene/material.hpp"

namespace lambent::gltf {

/// Decoding takes most of a load, so images are first collected and then decoded side by side.
class Images {
 public:
  Images(Document& document, Buffers& buffers);

  /// The bitmap is empty until `decode`. Errors name the first `material` to ask for the image.
  /// Null if the image is known to be missing or damaged, and the options allow that.
  std::shared_ptr<const TextureImage> request(const JsonValue& reference,
                                              const JsonValue& material);
  /// If several fail, the error is that of the earliest request, whatever the threads' timing.
  /// Returns whether all were decoded, which they need not be if the options allow it.
  bool decode();

 private:
  struct Request {
    JsonValue image;
    JsonValue material;
    std::string_view bytes;
    std::shared_ptr<TextureImage> bitmap;
  };

  void report(const std::string& problem);
  std::optional<std::string_view> encoded_bytes(const JsonValue& image, const JsonValue& material);
  std::shared_ptr<const TextureImage> enqueue(const JsonValue& image, const JsonValue& material);

  Document& document_;
  Buffers& buffers_;
  std::shared_ptr<BitmapPool> pool_;
  Collection<std::shared_ptr<const TextureImage>> images_;
  std::vector<Request> requests_;
  std::set<const TextureImage*> counted_;
  uint64_t texels_ = 0;
  bool is_decoded_ = false;
  /// Keyed by where the bytes lie, since several images may name one file.
  std::map<std::pair<const void*, size_t>, std::shared_ptr<TextureImage>> bitmaps_;
};

/// Maps the TEXCOORD_n sets that one material uses to a Mesh's two UV sets, here called slots.
class UvSets {
 public:
  /// The slot that holds `set`, which takes one if it is new. Nothing if other sets hold both.
  std::optional<uint8_t> claim(uint64_t set);
  std::optional<uint64_t> set_in(uint8_t slot) const { return sets_[slot]; }

 private:
  std::array<std::optional<uint64_t>, 2> sets_;
};

/// Reads the textures of one material.
class TextureReader {
 public:
  TextureReader(JsonValue material, Images& images, UvSets& uv_sets, Document& document)
      : material_(std::move(material)), images_(images), uv_sets_(uv_sets), document_(document) {}

  /// Reads the texture reference `key` of `owner`, which is the material or one of its extensions.
  std::optional<Texture> read(const JsonValue& owner, std::string_view key,
                              Channel channel = Channel::red);
  std::optional<NormalMap> read_normal_map(const JsonValue& owner, std::string_view key);

 private:
  JsonValue material_;
  Images& images_;
  UvSets& uv_sets_;
  Document& document_;
};

}  // namespace lambent::gltf
