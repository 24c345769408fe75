#include "lambent/io/mesh/texture_files.hpp"

#include <fmt/core.h>
#include <oneapi/tbb/parallel_for.h>

#include <map>

#include "lambent/base/names.hpp"
#include "lambent/io/asset_path.hpp"
#include "lambent/io/bitmap_pool.hpp"
#include "lambent/io/image/image_file.hpp"
#include "lambent/io/limits.hpp"
#include "lambent/io/source_file.hpp"

namespace lambent {
namespace {

namespace fs = std::filesystem;

/// One distinct picture, which several files may contain.
struct EncodedTexture {
  fs::path file;  ///< The first of them.
  std::optional<std::string_view> embedded;
  std::shared_ptr<TextureImage> bitmap;
  std::string failure;

  FileBytes bytes(const LoadOptions& options) const {
    return embedded ? FileBytes::borrowing(*embedded) : SourceFile(file, options).bytes();
  }
};

void decode(EncodedTexture& texture, const LoadOptions& options) {
  if (!texture.bitmap->empty()) return;
  try {
    *texture.bitmap = decode_texture(texture.bytes(options).view(), options.revision);
  } catch (const InputError& error) {
    texture.failure = fmt::format("cannot decode {}: {}", texture.file.string(), error.what());
  }
}

void report(const TextureRequest& request, std::string_view failure, const LoadOptions& options) {
  const std::string message = fmt::format("{}: {} (a texture of material {})", request.place,
                                          failure, in_quotes(request.material));
  if (!options.allow_missing_textures) throw InputError(message);
  options.warn(message);
}

}  // namespace

std::vector<std::shared_ptr<const TextureImage>> load_textures(
    std::span<const TextureRequest> requests, const LoadOptions& options) {
  const std::shared_ptr<BitmapPool> pool = BitmapPool::of(options);
  std::vector<EncodedTexture> textures;
  std::map<const TextureImage*, size_t> texture_of_bitmap;
  uint64_t texels = 0;
  const auto add_texture = [&](EncodedTexture texture) {
    const FileBytes bytes = texture.bytes(options);
    texture.bitmap = pool->bitmap_for(bytes.view());
    const auto [entry, is_new] =
        texture_of_bitmap.try_emplace(texture.bitmap.get(), textures.size());
    if (is_new) {
      textures.push_back(texture);
      texels += count_texels(bytes.view());
    }
    return entry->second;
  };

  // A name is looked up once, so that it earns one warning however many materials give it.
  std::map<std::pair<fs::path, std::string>, fs::path> file_of_name;
  std::map<fs::path, size_t> texture_of_file;
  const auto texture_for = [&](const TextureRequest& request) {
    if (request.embedded)
      return add_texture({"the embedded " + in_quotes(request.name), request.embedded});
    fs::path& file = file_of_name[{request.referrer, request.name}];
    if (file.empty()) file = exported_asset_path(request.referrer, request.name, options);
    const fs::path identity = identity_of(file);
    if (!texture_of_file.contains(identity)) texture_of_file.emplace(identity, add_texture({file}));
    return texture_of_file.at(identity);
  };
  std::vector<std::optional<size_t>> texture_of_request(requests.size());
  for (size_t i = 0; i < requests.size(); ++i) {
    const TextureRequest& request = requests[i];
    try {
      texture_of_request[i] = texture_for(request);
    } catch (const InputError& error) {
      report(request, error.what(), options);
    }
    if (texels > limits::texels.most) {
      throw InputError(fmt::format("{}: {}", request.place, limits::texels.complaint(texels)));
    }
  }

  tbb::parallel_for(size_t{0}, textures.size(), [&](size_t i) { decode(textures[i], options); });

  std::vector<std::shared_ptr<const TextureImage>> bitmaps(requests.size());
  for (size_t i = 0; i < requests.size(); ++i) {
    if (!texture_of_request[i]) continue;
    const EncodedTexture& texture = textures[*texture_of_request[i]];
    if (texture.failure.empty()) {
      bitmaps[i] = texture.bitmap;
    } else {
      report(requests[i], texture.failure, options);
    }
  }
  return bitmaps;
}

}  // namespace lambent
