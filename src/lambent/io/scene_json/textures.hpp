#pragma once

#include <map>

#include "lambent/io/scene_json/named_files.hpp"
#include "lambent/scene/material.hpp"

namespace lambent::scene_json {

/// Reads values that may be a constant, a checker or an image, and decodes each image file once.
class TextureReader {
 public:
  explicit TextureReader(NamedFiles files) : files_(std::move(files)) {}

  /// A number from 0 to `high`.
  Textured<float> number(const JsonValue& value, double high);
  /// A colour whose channels are from 0 to `high`.
  Textured<Rgb> color(const JsonValue& value, double high);

  // These two are empty if the image is missing and that is allowed.
  std::optional<NormalMap> normal_map(const JsonValue& object);
  std::optional<Texture> directions(const JsonValue& object);

 private:
  template <class T>
  Textured<T> textured(const JsonValue& value, std::span<const std::string_view> image_keys, T one,
                       const std::function<T(const JsonValue&)>& read_constant);
  std::optional<Texture> image(const JsonValue& object);
  std::shared_ptr<const Bitmap> bitmap(const std::filesystem::path& path);

  NamedFiles files_;
  std::map<std::filesystem::path, std::shared_ptr<const Bitmap>> bitmaps_;
  std::map<std::filesystem::path, std::string> failures_;  ///< So that none is decoded again.
};

}  // namespace lambent::scene_json
