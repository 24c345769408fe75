// Reads materials and their textures.
#include <set>

#include "lambent/base/checked.hpp"
#include "lambent/base/names.hpp"
#include "lambent/io/bitmap_pool.hpp"
#include "lambent/io/image/image_file.hpp"
#include "lambent/io/limits.hpp"
#include "lambent/io/load_cache.hpp"
#include "lambent/io/scene_json/reader.hpp"

namespace lambent::scene_json {
namespace {

UvTransform read_uv_transform(const JsonValue& object) {
  UvTransform transform;
  if (const auto scale = object.find("uv_scale")) {
    const std::vector<JsonValue> factors = one_or_several(*scale, 2);
    transform.u_axis.x = static_cast<float>(factors[0].number());
    transform.v_axis.y = static_cast<float>(factors[1].number());
  }
  if (const auto offset = object.find("uv_offset")) transform.offset = read_pair(*offset);
  return transform;
}

/// All of a texture but its bitmap.
Texture read_addressing(const JsonValue& object) {
  Texture texture{.transform = read_uv_transform(object)};
  if (const auto set = object.find("uv_set")) {
    texture.uv_set = static_cast<uint8_t>(set->integer(0, 1));
  }
  if (const auto wrap = object.find("wrap")) {
    const std::vector<JsonValue> modes = one_or_several(*wrap, 2);
    texture.wrap_u = read_enum<Wrap>(modes[0], "wrap mode", wrap_names);
    texture.wrap_v = read_enum<Wrap>(modes[1], "wrap mode", wrap_names);
  }
  if (const auto filter = object.find("filter")) {
    texture.filter = read_enum<TextureFilter>(*filter, "texture filter", texture_filter_names);
  }
  if (const auto channel = object.find("channel")) {
    texture.channel = read_enum<Channel>(*channel, "channel", channel_names);
  }
  return texture;
}

// Four unfiltered texels make a checker, so the kernel needs no second kind of texture.
Texture read_checker(const JsonValue& object) {
  static const auto squares = [] {
    Bitmap bitmap({2, 2}, {0, 0, 0, 255});
    bitmap.at(1, 0) = bitmap.at(0, 1) = {255, 255, 255, 255};
    return std::make_shared<const TextureImage>(std::move(bitmap));
  }();
  Texture texture = read_addressing(object);
  texture.bitmap = squares;
  texture.filter = TextureFilter::nearest;
  return texture;
}

std::shared_ptr<const TextureImage> read_bitmap(const std::filesystem::path& path,
                                                const LoadOptions& options) {
  const FileBytes bytes(path);
  const std::shared_ptr<TextureImage> bitmap = BitmapPool::of(options)->bitmap_for(bytes.view());
  try {
    if (bitmap->empty()) *bitmap = decode_texture(bytes.view(), options.revision);
  } catch (const InputError& error) {
    throw InputError(path.string() + ": " + error.what());
  }
  return bitmap;
}

/// Appends every "file" string within `value`, at any depth.
void find_file_names(const JsonValue& value, std::vector<JsonValue>& names) {
  if (!value.is_object()) return;
  for (const auto& [key, member] : value.members()) {
    if (key == "file" && member.is_string()) names.push_back(member);
    find_file_names(member, names);
  }
}

const MaterialType& read_material_type(const JsonValue& value) {
  Keys names;
  for (const MaterialType& type : material_types()) names.push_back(type.name);
  return material_types()[value.choice("material type", names)];
}

Keys keys_of_material(const MaterialType& type) {
  Keys keys = std::visit([]<class T>(const T& /*surface*/) { return keys_of<T>({"type"}); },
                         type.defaults.surface);
  for (const std::string_view key : keys_of<Material>()) {
    if (type.has(key)) keys.push_back(key);
  }
  if (type.has("emission")) keys.emplace_back("strength");
  std::ranges::stable_sort(keys, {},
                           [](auto key) { return std::ranges::find(preferred_keys, key); });
  return keys;
}

}  // namespace

template <class T>
void MaterialTable::read_field(const JsonValue& value, const FieldInfo& info, T& field) {
  if constexpr (HasFields<T>) {
    value.allow_only(keys_of<T>());
    if constexpr (requires { T::enabled(); }) field = T::enabled();
    read_part(value, field);
  } else if constexpr (std::is_same_v<T, std::optional<NormalMap>>) {
    value.allow_only(normal_map_keys);
    const auto given_scale = value.find("scale");
    const float scale = given_scale ? static_cast<float>(given_scale->number()) : 1;
    if (const auto texture = read_image(value)) field = NormalMap{*texture, scale};
  } else if constexpr (std::is_same_v<T, std::optional<Texture>>) {
    value.allow_only(texture_keys());
    field = read_image(value);
  } else {
    read_constant(value, info, field);
  }
}

/// A constant, a checker or an image.
template <class T>
void MaterialTable::read_field(const JsonValue& value, const FieldInfo& info, Textured<T>& field) {
  if (!value.is_object()) {
    read_constant(value, info, field.value);
  } else if (const auto pair = value.find("checker")) {
    value.allow_only(checker_keys);
    if (!pair->is_array() || pair->size() != 2) pair->fail("expected an array of 2 values");
    read_constant((*pair)[1], info, field.value);
    field.texture = read_checker(value);
    read_constant((*pair)[0], info, field.low);
  } else {
    if constexpr (std::is_same_v<T, Rgb>) {
      value.allow_only(color_texture_keys);
      field.value = Rgb::all(1);
    } else {
      value.allow_only(number_texture_keys);
      field.value = 1;
    }
    if (const auto factor = value.find("factor")) read_constant(*factor, info, field.value);
    if (const auto low = value.find("low")) read_constant(*low, info, field.low);
    field.texture = read_image(value);
  }
}

template <class Part>
void MaterialTable::read_part(const JsonValue& object, Part& part) {
  read_fields(object, part, [this](auto&... arguments) { this->read_field(arguments...); });
}

uint32_t MaterialTable::read_material(const JsonValue& object, const std::string& name) {
  const MaterialType& type = read_material_type(object.at("type"));
  object.allow_only(keys_of_material(type));
  Material material = type.defaults;
  material.name = name;

  // Two defaults depend on other keys. An opacity would do nothing in opaque mode, and a material
  // that transmits only diffusely and has nothing inside is a leaf or a lampshade.
  if (object.find("opacity")) material.alpha_mode = AlphaMode::blend;
  if (auto* pbr = std::get_if<MetallicRoughness>(&material.surface)) {
    pbr->thin_walled = object.find("diffuse_transmission") && !object.find("transmission") &&
                       !object.find("interior");
  }

  std::visit([&](auto& surface) { this->read_part(object, surface); }, material.surface);
  read_part(object, material);
  if (const auto strength = object.find("strength")) {
    material.emission.value = strengthened(material.emission.value, *strength, "emission");
    material.emission.low = strengthened(material.emission.low, *strength, "emission");
  }
  return add(std::move(material));
}

std::optional<Texture> MaterialTable::read_image(const JsonValue& object) {
  Texture texture = read_addressing(object);
  const JsonValue file = object.at("file");
  file.string();  // A value that is not a string is an error even if missing textures are allowed.
  try {
    texture.bitmap = files_.load(file, [&](const auto& path) { return bitmap(path); });
  } catch (const InputError& error) {
    if (!files_.options.allow_missing_textures) throw;
    files_.options.warn(files_.scene_file.string() + ": " + error.what());
    return std::nullopt;
  }
  return texture;
}

std::shared_ptr<const TextureImage> MaterialTable::bitmap(const std::filesystem::path& path) {
  const std::filesystem::path identity = identity_of(path);
  if (failures_.contains(identity)) throw InputError(failures_[identity]);
  std::shared_ptr<const TextureImage>& known = bitmaps_[identity];
  try {
    const LoadOptions& options = files_.options;
    if (!known) known = *load_once(options, identity, [&] { return read_bitmap(path, options); });
  } catch (const InputError& error) {
    failures_[identity] = error.what();
    throw;
  }
  return known;
}

void MaterialTable::add_named(const JsonValue& object) {
  for (const auto& [name, value] : object.members()) named_[name] = read_material(value, name);
}

uint32_t MaterialTable::add(Material material) {
  materials_.push_back(std::move(material));
  return checked_cast<uint32_t>(materials_.size() - 1, "the number of materials");
}

uint32_t MaterialTable::resolve(const JsonValue& reference) {
  if (reference.is_object()) return read_material(reference, reference.path());
  if (const auto found = named_.find(reference.string()); found != named_.end()) {
    return found->second;
  }
  std::vector<std::string_view> names;
  names.reserve(named_.size());
  for (const auto& [name, index] : named_) names.push_back(name);
  reference.fail(unknown_name_message("material", reference.string(), names));
}

uint32_t MaterialTable::default_material() {
  if (!default_) default_ = add({.name = "default"});
  return *default_;
}

void check_texel_count(const JsonValue& root, const NamedFiles& files) {
  std::vector<JsonValue> names;
  if (const auto named = root.find("materials")) find_file_names(*named, names);
  for (const std::string_view key : {"shapes", "models"}) {
    const std::optional<JsonValue> owners = root.find(key);
    for (size_t i = 0; owners && i < owners->size(); ++i) {
      if (const auto material = (*owners)[i].find("material")) find_file_names(*material, names);
    }
  }
  const NamedFiles quiet{files.scene_file,
                         {.asset_root = files.options.asset_root, .cache = files.options.cache}};
  std::set<std::filesystem::path> counted;
  uint64_t texels = 0;
  for (const JsonValue& name : names) {
    try {
      quiet.load(name, [&](const std::filesystem::path& path) {
        if (!counted.insert(identity_of(path)).second) return;
        texels += count_texels(read_once(quiet.options, path)->view());
      });
    } catch (const InputError&) {
      continue;
    }
    name.blame([&] { limits::texels.check(texels); });
  }
}

}  // namespace lambent::scene_json

lambent::TextureChoice lambent::load_texture_choice(const std::filesystem::path& file,
                                                    const LoadOptions& options) {
  return {file, *load_once(options, identity_of(file),
                           [&] { return scene_json::read_bitmap(file, options); })};
}
