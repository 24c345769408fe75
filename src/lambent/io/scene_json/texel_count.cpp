#include "lambent/io/scene_json/texel_count.hpp"

#include <set>

#include "lambent/io/image/image_file.hpp"
#include "lambent/io/limits.hpp"
#include "lambent/io/load_cache.hpp"

namespace lambent::scene_json {
namespace {

class TexelCounter {
 public:
  explicit TexelCounter(const NamedFiles& files)
      : files_{files.scene_file,
               {.asset_root = files.options.asset_root, .cache = files.options.cache}} {}

  void add_images_in(const JsonValue& value) {
    if (!value.is_object()) return;
    for (const auto& [key, member] : value.members()) {
      if (key == "file" && member.is_string()) {
        add_image(member);
      } else {
        add_images_in(member);
      }
    }
  }

 private:
  void add_image(const JsonValue& name) {
    try {
      texels_ += files_.load(name, [&](const std::filesystem::path& path) {
        return counted_.insert(identity_of(path)).second
                   ? count_texels(read_once(files_.options, path)->view())
                   : 0;
      });
    } catch (const InputError&) {
      return;
    }
    name.blame([&] { limits::texels.check(texels_); });
  }

  NamedFiles files_;
  std::set<std::filesystem::path> counted_;
  uint64_t texels_ = 0;
};

}  // namespace

void check_texel_count(const JsonValue& root, const NamedFiles& files) {
  TexelCounter counter(files);
  if (const auto named = root.find("materials")) counter.add_images_in(*named);
  for (const std::string_view key : {"shapes", "models"}) {
    const std::optional<JsonValue> owners = root.find(key);
    for (size_t i = 0; owners && i < owners->size(); ++i) {
      if (const auto material = (*owners)[i].find("material")) counter.add_images_in(*material);
    }
  }
}

}  // namespace lambent::scene_json
