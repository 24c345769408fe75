#include "lambent/io/obj/maps.hpp"

#include <algorithm>
#include <array>

#include "lambent/io/mesh/texture_converter.hpp"

namespace lambent::obj {
namespace {

bool holds_numbers(Key key) {
  constexpr std::array colors{Key::diffuse, Key::specular, Key::emission,
                              Key::sheen,   Key::normal,   Key::transmission_filter};
  return std::ranges::count(colors, key) == 0;
}

/// Converts MTL maps to textures. Materials that share a picture share the converted one too.
class MapConverter {
 public:
  explicit MapConverter(const LoadOptions& options)
      : reads_luminance_(options.revision != ReaderRevision::release_0_2), pictures_(options) {}

  void convert(MtlMaterial& material) {
    auto bump = material.maps.extract(Key::bump);
    prefer_alpha_of_color_map(material);
    for (auto& [key, map] : material.maps) choose_channel(key, map);
    if (bump.empty() || material.maps.contains(Key::normal)) return;
    convert_bump_map(bump.mapped());
    material.maps[Key::normal] = std::move(bump.mapped());
  }

 private:
  // Exporters name the colour texture again to ask for its alpha, also where that is all opaque.
  void prefer_alpha_of_color_map(MtlMaterial& material) const {
    const auto color = material.maps.find(Key::diffuse);
    const auto opacity = material.maps.find(Key::dissolve);
    if (!reads_luminance_ || color == material.maps.end() || opacity == material.maps.end()) return;
    Map& map = opacity->second;
    if (!map.channel && map.texture.bitmap == color->second.texture.bitmap)
      map.channel = MapChannel::matte;
  }

  void choose_channel(Key key, Map& map) {
    Texture& texture = map.texture;
    const bool asks_for_luminance = map.channel == MapChannel::luminance;
    if (map.channel && !asks_for_luminance) {
      texture.channel = static_cast<Channel>(*map.channel);
    } else if (key == Key::dissolve && !(asks_for_luminance && reads_luminance_) &&
               pictures_.has_alpha(texture.bitmap)) {
      // An opacity map is either a grey mask or the colour texture over again.
      texture.channel = Channel::alpha;
    } else if (holds_numbers(key) && reads_luminance_) {
      texture.bitmap = pictures_.in_grey(texture.bitmap);
    }
  }

  void convert_bump_map(Map& map) {
    const bool holds_normals = pictures_.holds_normals(map.texture.bitmap);
    choose_channel(holds_normals ? Key::normal : Key::bump, map);
    if (!holds_normals) map.texture.bitmap = pictures_.normals_from_heights(map.texture);
  }

  bool reads_luminance_;
  TextureConverter pictures_;
};

void warn_of_reflection_maps(std::span<const MtlMaterial> materials, const WarningSink& warn) {
  for (const MtlMaterial& material : materials) {
    if (!material.reflection_map) continue;
    warn(material.reflection_map->file.place + ": reflection maps are ignored");
    return;
  }
}

}  // namespace

void load_maps(std::span<MtlMaterial> materials, const LoadOptions& options) {
  warn_of_reflection_maps(materials, options.warn);
  std::vector<TextureRequest> requests;
  for (const MtlMaterial& material : materials) {
    for (const auto& [key, map] : material.maps) requests.push_back(map.file);
  }
  const auto bitmaps = load_textures(requests, options);

  auto bitmap = bitmaps.begin();
  MapConverter converter(options);
  for (MtlMaterial& material : materials) {
    for (auto& [key, map] : material.maps) map.texture.bitmap = *bitmap++;
    std::erase_if(material.maps, [](const auto& entry) { return !entry.second.texture.bitmap; });
    converter.convert(material);
  }
}

}  // namespace lambent::obj
