// The pictures that a model names.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "lambent/image/texture_image.hpp"
#include "lambent/io/load_options.hpp"

namespace lambent {

struct TextureRequest {
  std::filesystem::path referrer;
  std::string name;
  std::string place;                         ///< Starts a message, as in "chair.mtl:12".
  std::string material;                      ///< Its name.
  std::optional<std::string_view> embedded;  ///< The picture, if it is within the referrer.
};

/// One bitmap for each request. Files are decoded in parallel, and once for the same bytes.
/// One that cannot be found or decoded is an InputError, or if the options allow, null.
std::vector<std::shared_ptr<const TextureImage>> load_textures(
    std::span<const TextureRequest> requests, const LoadOptions& options);

}  // namespace lambent
