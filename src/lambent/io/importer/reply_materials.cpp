// A reply's material has the fields of `Material` and `MetallicRoughness`, by their names in scene
// files. Numbers are clamped to their ranges, because exporters write all sorts.
#include "lambent/io/importer/replies.hpp"
#include "lambent/io/mesh/texture_converter.hpp"
#include "lambent/io/mesh/texture_files.hpp"
#include "lambent/io/source_file.hpp"

namespace lambent::importer {
namespace {

/// The first four are those of `Channel`.
enum class Source : uint8_t {
  red,
  green,
  blue,
  alpha,
  luminance,
  alpha_or_luminance,
  mask_in_alpha
};
constexpr auto source_names = std::to_array<std::string_view>(
    {"red", "green", "blue", "alpha", "luminance", "alpha_or_luminance", "mask_in_alpha"});
constexpr auto wrap_names = std::to_array<std::string_view>({"repeat", "clamp", "mirror"});

/// The reply's coordinates have v running upwards, before the transform and after it.
UvTransform read_uv_transform(const JsonValue& columns) {
  std::array<float, 6> m{};
  std::ranges::copy(columns.numbers<6>(), m.begin());
  return {{m[0], 0 - m[1]}, {0 - m[2], m[3]}, {m[2] + m[4], 1 - m[3] - m[5]}};
}

Vec4 with_color(Vec4 texel, float (*change)(float)) {
  return {change(texel.x), change(texel.y), change(texel.z), texel.w};
}

class MaterialReader {
 public:
  MaterialReader(const Pictures& pictures, const LoadOptions& options)
      : pictures_(pictures), converter_(options) {}

  Material read(const JsonValue& json) {
    Material material{.name = name_in(json)};
    if (const auto pbr = json.find("pbr"))
      read_fields(*pbr, material.surface.emplace<MetallicRoughness>());
    read_fields(json, material);
    const bool may_have_holes = material.has_alpha() || (json.find("has_vertex_alpha") &&
                                                         json.at("has_vertex_alpha").boolean());
    if (!may_have_holes) {
      material.alpha_mode = AlphaMode::opaque;
      material.opacity = {1};
    }
    return material;
  }

 private:
  template <class Part>
  void read_fields(const JsonValue& json, Part& part) {
    for_each_field<Part>(
        [&](std::string_view name, auto /*help*/, auto member, const FieldInfo& info) {
          if (const auto value = json.find(name)) this->read(*value, info, part.*member);
        });
  }

  template <HasFields Part>
  void read(const JsonValue& json, const FieldInfo& /*info*/, Part& part) {
    read_fields(json, part);
  }
  static void read(const JsonValue& json, const FieldInfo& /*info*/, bool& flag) {
    flag = json.boolean();
  }
  static void read(const JsonValue& json, const FieldInfo& info, AlphaMode& mode) {
    mode = static_cast<AlphaMode>(json.choice(info.choice_noun, info.choices));
  }
  static void read(const JsonValue& json, const FieldInfo& info, float& number) {
    number = static_cast<float>(clamp(json.number(), info.range.low, info.range.high));
  }
  static void read(const JsonValue& json, const FieldInfo& info, Rgb& color) {
    color = to_float(
        min(max(read_vector(json), Vec3d::all(info.range.low)), Vec3d::all(info.range.high)));
  }
  void read(const JsonValue& json, const FieldInfo& /*info*/, std::optional<Texture>& texture) {
    texture = read_texture(json, /*is_color=*/false);
  }

  /// If its texture is missing, the parameter keeps its "plain" value, or else its default.
  template <class T>
  void read(const JsonValue& json, const FieldInfo& info, Textured<T>& parameter) {
    if (!json.is_object()) return read(json, info, parameter.value);
    parameter.texture = read_texture(json.at("texture"), std::is_same_v<T, Rgb>);
    if (const auto value = json.find(parameter.texture ? "value" : "plain"))
      read(*value, info, parameter.value);
    if (const auto low = json.find("low"); low && parameter.texture)
      read(*low, info, parameter.low);
  }

  void read(const JsonValue& json, const FieldInfo& /*info*/, std::optional<NormalMap>& map) {
    std::optional<Texture> texture = read_texture(json.at("texture"), /*is_color=*/false);
    if (!texture) return;
    const auto says = [&](std::string_view key) {
      return json.find(key) && json.at(key).boolean();
    };
    const Picture given = texture->bitmap;
    if (says("may_hold_heights") && !converter_.holds_normals(given)) {
      texture->bitmap = converter_.in_grey(given);
      texture->bitmap = converter_.normals_from_heights(*texture);
    } else if (says("flips_green")) {
      texture->bitmap = converter_.changed(given, "green flipped", given->depth(), [](Vec4 texel) {
        return Vec4{texel.x, 1 - texel.y, texel.z, texel.w};
      });
    }
    map = NormalMap{*texture, static_cast<float>(json.at("scale").number())};
  }

  using Picture = TextureConverter::Picture;

  /// Recodes a picture whose file says that it is not coded as its use would have it.
  Picture recoded(const Picture& picture, bool is_srgb, bool is_color) {
    if (is_srgb == is_color || picture->depth() == TexelDepth::floats) return picture;
    return converter_.changed(
        picture, is_color ? "to sRGB" : "from sRGB", TexelDepth::bits16,
        [&](Vec4 texel) { return with_color(texel, is_color ? linear_to_srgb : srgb_to_linear); });
  }

  std::optional<Texture> read_texture(const JsonValue& json, bool is_color) {
    Texture texture{.bitmap = pictures_[json.at("image").index(pictures_.size(), "images")]};
    if (!texture.bitmap) return std::nullopt;
    if (const auto wrap = json.find("wrap_u"))
      texture.wrap_u = static_cast<Wrap>(wrap->choice("wrap", wrap_names));
    if (const auto wrap = json.find("wrap_v"))
      texture.wrap_v = static_cast<Wrap>(wrap->choice("wrap", wrap_names));
    if (const auto transform = json.find("transform"))
      texture.transform = read_uv_transform(*transform);
    if (const auto set = json.find("uv_set")) texture.uv_set = set->integer(0, 1);
    if (const auto is_srgb = json.find("is_srgb"))
      texture.bitmap = recoded(texture.bitmap, is_srgb->boolean(), is_color);

    const std::optional<JsonValue> name = json.find("channel");
    auto source = name ? static_cast<Source>(name->choice("channel", source_names)) : Source::red;
    if (source == Source::mask_in_alpha && !converter_.has_mask_in_alpha(texture.bitmap))
      return std::nullopt;
    if (source > Source::luminance)
      source = converter_.has_alpha(texture.bitmap) ? Source::alpha : Source::luminance;
    if (source == Source::luminance) {
      texture.bitmap = converter_.in_grey(texture.bitmap);
    } else {
      texture.channel = static_cast<Channel>(source);
    }
    return texture;
  }

  const Pictures& pictures_;
  TextureConverter converter_;
};

}  // namespace

Pictures load_pictures(const Message& reply, std::span<const std::filesystem::path> files,
                       const std::filesystem::path& model, const LoadOptions& options) {
  std::vector<TextureRequest> requests;
  naming_file(model, options, [&](const WarningSink& /*warn*/) {
    for (const JsonValue& image : reply.json.at("images").elements()) {
      const std::optional<JsonValue> bytes = image.find("bytes");
      requests.push_back({files[image.at("from").index(files.size(), "files")],
                          image.at("name").string(), model.string(), image.at("material").string(),
                          bytes ? std::optional(data_at(*bytes, reply)) : std::nullopt});
    }
  });
  return load_textures(requests, options);
}

std::vector<Material> read_materials(const JsonValue& reply, const Pictures& pictures,
                                     const LoadOptions& options) {
  MaterialReader reader(pictures, options);
  std::vector<Material> materials;
  for (const JsonValue& json : reply.at("materials").elements())
    materials.push_back(reader.read(json));
  return materials;
}

}  // namespace lambent::importer
