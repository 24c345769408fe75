#pragma once

#include <map>

#include "lambent/io/scene_json/named_files.hpp"
#include "lambent/scene/material.hpp"

namespace lambent::scene_json {

/// Reads values that may be a constant or an image, and decodes each image file once.
class TextureReader {
 public:
  explicit TextureReader(NamedFiles files) : files_(std::move(files)) {}

  /// A number from 0 to 1.
  Textured<float> fraction(const JsonValue& value);
  /// A colour whose channels are from 0 to `high`.
  Textured<Rgb> color(const JsonValue& value, double high);

 private:
  Texture texture(const JsonValue& object);
  std::shared_ptr<const Bitmap> bitmap(const std::filesystem::path& path);

  NamedFiles files_;
  std::map<std::filesystem::path, std::shared_ptr<const Bitmap>> bitmaps_;
};

}  // namespace lambent::scene_json
