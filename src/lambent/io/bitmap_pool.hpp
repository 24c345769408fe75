// The textures of one load. However many models of a scene use a picture, it is decoded once and
// held once.
#pragma once

#include <map>
#include <memory>
#include <string_view>

#include "lambent/base/digest.hpp"
#include "lambent/image/texture_image.hpp"
#include "lambent/io/load_options.hpp"

namespace lambent {

class BitmapPool {
 public:
  /// The pool in `options`, or else a new one.
  static std::shared_ptr<BitmapPool> of(const LoadOptions& options) {
    return options.bitmaps ? options.bitmaps : std::make_shared<BitmapPool>();
  }

  /// Returns the same bitmap for equal bytes. It is empty until a caller decodes them into it.
  std::shared_ptr<TextureImage> bitmap_for(std::string_view encoded) {
    Digest digest;
    digest.add(std::as_bytes(std::span(encoded)));
    std::shared_ptr<TextureImage>& bitmap = decoded_[{encoded.size(), digest.value()}];
    return bitmap ? bitmap : bitmap = std::make_shared<TextureImage>();
  }

  /// Caches the result of `make`, by its source and the name of the conversion.
  template <class Make>
  std::shared_ptr<const TextureImage> convert(const std::shared_ptr<const TextureImage>& source,
                                              const std::string& conversion, const Make& make) {
    std::shared_ptr<const TextureImage>& result = converted_[{source, conversion}];
    return result ? result : result = make();
  }

 private:
  std::map<std::pair<size_t, uint64_t>, std::shared_ptr<TextureImage>> decoded_;
  std::map<std::pair<std::shared_ptr<const TextureImage>, std::string>,
           std::shared_ptr<const TextureImage>>
      converted_;
};

}  // namespace lambent
