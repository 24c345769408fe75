#include "lambent/io/gltf/textures.hpp"

#include <fmt/core.h>

namespace lambent::gltf {
namespace {

// Samplers use OpenGL's constants.
constexpr uint64_t gl_nearest = 9728;
constexpr uint64_t gl_linear = 9729;
constexpr uint64_t gl_repeat = 10497;
constexpr uint64_t gl_clamp_to_edge = 33071;
constexpr uint64_t gl_mirrored_repeat = 33648;

Wrap read_wrap(const JsonValue& sampler, std::string_view key) {
  switch (const uint64_t code = integer_or(sampler, key, gl_repeat)) {
    case gl_repeat: return Wrap::repeat;
    case gl_clamp_to_edge: return Wrap::clamp;
    case gl_mirrored_repeat: return Wrap::mirror;
    default: sampler.at(key).fail(fmt::format("unknown wrap mode {}", code));
  }
}

// The minification filter is not needed: a pixel's many samples average the texels that it covers.
void read_sampler(const JsonValue& sampler, Texture& texture) {
  texture.wrap_u = read_wrap(sampler, "wrapS");
  texture.wrap_v = read_wrap(sampler, "wrapT");
  const bool is_nearest = integer_or(sampler, "magFilter", gl_linear) == gl_nearest;
  texture.filter = is_nearest ? TextureFilter::nearest : TextureFilter::linear;
}

Vec2 to_vec2(double x, double y) { return {static_cast<float>(x), static_cast<float>(y)}; }

// Scales, rotates, then offsets. As v points down, a counter-clockwise turn takes +u towards -v.
UvTransform read_transform(const JsonValue& transform) {
  const auto [scale_u, scale_v] = numbers_or<2>(transform, "scale", {1, 1});
  const auto [offset_u, offset_v] = numbers_or<2>(transform, "offset", {0, 0});
  const double angle = number_or(transform, "rotation", 0);
  return {.u_axis = to_vec2(scale_u * std::cos(angle), -scale_u * std::sin(angle)),
          .v_axis = to_vec2(scale_v * std::sin(angle), scale_v * std::cos(angle)),
          .offset = to_vec2(offset_u, offset_v)};
}

std::optional<JsonValue> find_source(const JsonValue& texture) {
  const std::optional<JsonValue> webp = find_extension(texture, "EXT_texture_webp");
  return (webp && webp->find("source") ? *webp : texture).find("source");
}

}  // namespace

std::optional<uint8_t> UvSets::claim(uint64_t set) {
  const uint8_t preferred = set == 0 ? 0 : 1;
  // Sets never leave, so one that is in its second choice finds the first still taken.
  for (const uint8_t slot : {preferred, static_cast<uint8_t>(1 - preferred)}) {
    if (!sets_[slot]) sets_[slot] = set;
    if (sets_[slot] == set) return slot;
  }
  return std::nullopt;
}

std::optional<Texture> TextureReader::read(const JsonValue& owner, std::string_view key,
                                           Channel channel) {
  const std::optional<JsonValue> slot = owner.find(key);
  if (!slot) return std::nullopt;
  const JsonValue definition = document_.follow(slot->at("index"), "textures");
  const std::optional<JsonValue> source = find_source(definition);
  if (!source) {
    document_.warn("textures without a source image are ignored");
    return std::nullopt;
  }

  Texture texture{.bitmap = images_.request(*source, material_), .channel = channel};
  if (const auto sampler = definition.find("sampler")) {
    read_sampler(document_.follow(*sampler, "samplers"), texture);
  }
  uint64_t uv_set = integer_or(*slot, "texCoord", 0);
  if (const auto transform = find_extension(*slot, "KHR_texture_transform")) {
    texture.transform = read_transform(*transform);
    uv_set = integer_or(*transform, "texCoord", uv_set);
  }
  // Claimed even without a bitmap, so that the slots do not depend on which images are damaged.
  const std::optional<uint8_t> claimed = uv_sets_.claim(uv_set);
  if (!claimed) document_.warn("a material may use two UV sets; textures on a third use the first");
  texture.uv_set = claimed.value_or(0);
  return texture.bitmap ? std::optional(texture) : std::nullopt;
}

std::optional<NormalMap> TextureReader::read_normal_map(const JsonValue& owner,
                                                        std::string_view key) {
  const std::optional<Texture> texture = read(owner, key);
  if (!texture) return std::nullopt;
  return NormalMap{*texture, static_cast<float>(number_or(owner.at(key), "scale", 1))};
}

}  // namespace lambent::gltf
