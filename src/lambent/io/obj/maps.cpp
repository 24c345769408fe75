#include "lambent/io/obj/maps.hpp"

#include <algorithm>
#include <tuple>

#include "lambent/io/obj/bump_maps.hpp"

namespace lambent::obj {
namespace {

// Materials often share a height map, and should share its normals too.
using Reliefs = std::map<std::tuple<const Bitmap*, Channel, Wrap>, std::shared_ptr<const Bitmap>>;

// An opacity map is either a grey mask or the colour texture over again.
Channel default_channel(Key key, const Bitmap& bitmap, std::map<const Bitmap*, bool>& has_alpha) {
  if (key != Key::dissolve) return Channel::red;
  const auto is_translucent = [](Rgba8 texel) { return texel.a < 255; };
  const auto [entry, is_new] = has_alpha.try_emplace(&bitmap);
  if (is_new) entry->second = std::ranges::any_of(bitmap.pixels(), is_translucent);
  return entry->second ? Channel::alpha : Channel::red;
}

void replace_bump_map(MtlMaterial& material, Reliefs& reliefs) {
  auto bump = material.maps.extract(Key::bump);
  if (bump.empty() || material.maps.contains(Key::normal)) return;
  Texture& texture = bump.mapped().texture;
  auto& normals = reliefs[{texture.bitmap.get(), texture.channel, texture.wrap_u}];
  if (!normals) {
    normals = looks_like_normal_map(*texture.bitmap)
                  ? texture.bitmap
                  : std::make_shared<Bitmap>(normals_from_heights(texture));
  }
  texture.bitmap = normals;
  material.maps[Key::normal] = std::move(bump.mapped());
}

}  // namespace

void load_maps(std::span<MtlMaterial> materials, const LoadOptions& options) {
  std::vector<TextureRequest> requests;
  for (const MtlMaterial& material : materials) {
    for (const auto& [key, map] : material.maps) requests.push_back(map.file);
  }
  const std::vector<std::shared_ptr<const Bitmap>> bitmaps = load_textures(requests, options);

  auto bitmap = bitmaps.begin();
  Reliefs reliefs;
  std::map<const Bitmap*, bool> has_alpha;
  for (MtlMaterial& material : materials) {
    for (auto& [key, map] : material.maps) {
      map.texture.bitmap = *bitmap++;
      if (!map.texture.bitmap) continue;
      map.texture.channel =
          map.channel.value_or(default_channel(key, *map.texture.bitmap, has_alpha));
    }
    std::erase_if(material.maps, [](const auto& entry) { return !entry.second.texture.bitmap; });
    replace_bump_map(material, reliefs);
  }
}

}  // namespace lambent::obj
