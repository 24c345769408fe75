#include "lambent/io/gltf/textures.hpp"

#include <fmt/core.h>
#include <oneapi/tbb/parallel_for.h>

#include "lambent/base/names.hpp"
#include "lambent/io/image/image_file.hpp"
#include "lambent/io/limits.hpp"

namespace lambent::gltf {
namespace {

std::string describe_material(const JsonValue& material) {
  const std::string name = name_of(material);
  return name.empty() ? material.path() : "material " + in_quotes(name);
}

std::string describe_image(const JsonValue& image) {
  const std::optional<JsonValue> uri = image.find("uri");
  return uri && !is_data_uri(uri->string()) ? in_quotes(uri->string()) : "the embedded image";
}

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

// KTX2 is lossy, so its fallback is the better picture.
std::optional<JsonValue> find_source(const JsonValue& texture) {
  for (const std::optional<JsonValue>& owner :
       {find_extension(texture, "EXT_texture_webp"), std::optional(texture),
        find_extension(texture, "KHR_texture_basisu")}) {
    if (owner && owner->find("source")) return owner->at("source");
  }
  return std::nullopt;
}

}  // namespace

Images::Images(Document& document, Buffers& buffers)
    : document_(document),
      buffers_(buffers),
      pool_(BitmapPool::of(document.options())),
      images_(document, "images") {}

std::shared_ptr<const TextureImage> Images::request(const JsonValue& reference,
                                                    const JsonValue& material) {
  const std::shared_ptr<const TextureImage>& bitmap =
      images_.get(reference, [&](const JsonValue& image) { return enqueue(image, material); });
  return is_decoded_ && bitmap && bitmap->empty() ? nullptr : bitmap;
}

void Images::report(const std::string& problem) {
  if (!document_.options().allow_missing_textures) throw InputError(problem);
  document_.warn(problem);
}

std::optional<std::string_view> Images::encoded_bytes(const JsonValue& image,
                                                      const JsonValue& material) {
  try {
    if (const auto uri = image.find("uri")) return buffers_.load(*uri, FileRole::image);
    return buffers_.view(image.at("bufferView")).bytes;
  } catch (const InputError& error) {
    report(fmt::format("{} (a texture of {})", error.what(), describe_material(material)));
    return std::nullopt;
  }
}

std::shared_ptr<const TextureImage> Images::enqueue(const JsonValue& image,
                                                    const JsonValue& material) {
  const std::optional<std::string_view> bytes = encoded_bytes(image, material);
  if (!bytes) return nullptr;
  std::shared_ptr<TextureImage>& bitmap = bitmaps_[{bytes->data(), bytes->size()}];
  if (bitmap) return bitmap;
  bitmap = *document_.read_once(image, [&] { return pool_->bitmap_for(*bytes); });
  if (counted_.insert(bitmap.get()).second) {
    image.blame([&] { limits::texels.check(texels_ += count_texels(*bytes)); });
    if (bitmap->empty()) requests_.push_back({image, material, *bytes, bitmap});
  }
  return bitmap;
}

bool Images::decode() {
  std::vector<std::string> failures(requests_.size());
  tbb::parallel_for(size_t{0}, requests_.size(), [&](size_t i) {
    const Request& request = requests_[i];
    try {
      *request.bitmap = decode_texture(request.bytes, document_.options().revision);
    } catch (const InputError& error) {
      failures[i] = fmt::format("{}: cannot decode {}: {} (a texture of {})", request.image.path(),
                                describe_image(request.image), error.what(),
                                describe_material(request.material));
    }
  });
  is_decoded_ = true;
  std::erase(failures, "");
  for (const std::string& failure : failures) report(failure);
  return failures.empty();
}

std::optional<uint8_t> UvSets::claim(uint64_t set) {
  const uint8_t preferred = set == 0 ? 0 : 1;
  // A slot is never released, so a repeated claim finds the same slot again.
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
