#include "lambent/io/scene_json/textures.hpp"

#include "lambent/io/file.hpp"
#include "lambent/io/image/image_file.hpp"
#include "lambent/io/scene_json/values.hpp"
#include "lambent/io/scene_json/vocabulary.hpp"

namespace lambent::scene_json {
namespace {

float read_fraction(const JsonValue& value) { return static_cast<float>(value.number(0, 1)); }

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

Bitmap read_bitmap(const std::filesystem::path& path) {
  const std::string bytes = read_file(path);
  try {
    return decode_bitmap(bytes);
  } catch (const InputError& error) {
    throw InputError(path.string() + ": " + error.what());
  }
}

}  // namespace

Textured<float> TextureReader::fraction(const JsonValue& value) {
  if (!value.is_object()) return {read_fraction(value)};
  value.allow_only(number_texture_keys);
  const auto factor = value.find("factor");
  return {factor ? read_fraction(*factor) : 1, texture(value)};
}

Textured<Rgb> TextureReader::color(const JsonValue& value, double high) {
  if (!value.is_object()) return {read_color(value, high)};
  value.allow_only(color_texture_keys);
  const auto factor = value.find("factor");
  return {factor ? read_color(*factor, high) : Rgb::all(1), texture(value)};
}

Texture TextureReader::texture(const JsonValue& object) {
  Texture result{.transform = read_uv_transform(object)};
  if (const auto wrap = object.find("wrap")) {
    const std::vector<JsonValue> modes = one_or_several(*wrap, 2);
    result.wrap_u = read_enum<Wrap>(modes[0], "wrap mode", wrap_names);
    result.wrap_v = read_enum<Wrap>(modes[1], "wrap mode", wrap_names);
  }
  if (const auto filter = object.find("filter")) {
    result.filter = read_enum<TextureFilter>(*filter, "texture filter", texture_filter_names);
  }
  if (const auto channel = object.find("channel")) {
    result.channel = read_enum<Channel>(*channel, "channel", channel_names);
  }
  result.bitmap = files_.load(object.at("file"), [&](const auto& path) { return bitmap(path); });
  return result;
}

std::shared_ptr<const Bitmap> TextureReader::bitmap(const std::filesystem::path& path) {
  std::shared_ptr<const Bitmap>& known = bitmaps_[std::filesystem::canonical(path)];
  if (!known) known = std::make_shared<const Bitmap>(read_bitmap(path));
  return known;
}

}  // namespace lambent::scene_json
