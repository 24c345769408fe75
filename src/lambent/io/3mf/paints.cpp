#include "lambent/io/3mf/paints.hpp"

#include <fmt/core.h>

#include <charconv>

#include "lambent/base/names.hpp"
#include "lambent/io/limits.hpp"
#include "lambent/io/mesh/conventions.hpp"
#include "lambent/io/mesh/words.hpp"

namespace lambent::three_mf {
namespace {

constexpr uint32_t material_for_colors = 1;
constexpr Repair display_properties =
    "display properties, such as metal and translucency, are ignored";
constexpr Repair textured_layers = "of layers that have a texture, only the top texture is drawn";

/// "#RRGGBB" or "#RRGGBBAA", in sRGB.
Vec4 read_color(pugi::xml_node element, const char* name) {
  const std::string_view text = trimmed(element.attribute(name).value());
  const char* const end = text.data() + text.size();
  uint32_t bits = 0;
  if ((text.size() != 7 && text.size() != 9) || text[0] != '#' ||
      std::from_chars(&text[1], end, bits, 16).ptr != end) {
    throw InputError(
        fmt::format("{}: {} is not a colour such as #FF8000", describe(element), in_quotes(text)));
  }
  if (text.size() == 7) bits = bits << 8 | 0xff;
  const auto code = [&](int shift) { return static_cast<float>(bits >> shift & 0xff) / 255; };
  return {srgb_to_linear(code(24)), srgb_to_linear(code(16)), srgb_to_linear(code(8)), code(0)};
}

std::vector<Paint> read_colors(pugi::xml_node group) {
  std::vector<Paint> paints;
  for (const pugi::xml_node color : children_named(group, "color")) {
    paints.push_back({material_for_colors, read_color(color, "color")});
  }
  return paints;
}

Wrap read_wrap(pugi::xml_node texture, const char* name) {
  const std::string_view style = texture.attribute(name).as_string("wrap");
  return style == "wrap" ? Wrap::repeat : style == "mirror" ? Wrap::mirror : Wrap::clamp;
}

const Paint& entry_of(const std::vector<Paint>& group, double index, pugi::xml_node user) {
  if (index >= 0 && index < static_cast<double>(group.size()))
    return group[static_cast<size_t>(index)];
  throw InputError(
      fmt::format("{}: {} is not an index below {}", describe(user), index, group.size()));
}

}  // namespace

Paints::Paints(std::string model_name, Repairs& repairs)
    : repairs_(repairs),
      materials_{{.name = std::move(model_name), .vertex_colors = false},
                 {.name = "colours", .color = {{1, 1, 1}}}} {}

uint32_t Paints::add(Material material) {
  limits::meshes.check(materials_.size());
  material.vertex_colors = false;
  materials_.push_back(std::move(material));
  return static_cast<uint32_t>(materials_.size() - 1);
}

Vec4 Paints::color_of(const Paint& paint) const {
  const Rgb color = materials_[paint.material].color.value;
  return paint.color.value_or(Vec4{color.x, color.y, color.z, 1});
}

std::vector<Paint> Paints::read_base_materials(pugi::xml_node group) {
  std::vector<Paint> paints;
  for (const pugi::xml_node base : children_named(group, "base")) {
    const Vec4 color = read_color(base, "displaycolor");
    Material material{.name = shortened_name(base.attribute("name").value()),
                      .color = {color.xyz()}};
    // Nobody prints what cannot be seen, so an alpha of 0 was never set.
    if (color.w > 0 && color.w < 1) {
      material.alpha_mode = AlphaMode::blend;
      material.opacity = {color.w};
    }
    paints.push_back({add(std::move(material))});
  }
  return paints;
}

std::vector<Paint> Paints::read_texture_coordinates(Part& part, pugi::xml_node group) {
  const pugi::xml_node texture = part.resource(read_index(group, "texid"));
  const std::string file = texture.attribute("path").value();
  const std::string name = shortened_name(std::filesystem::path(file).stem().native());
  const uint32_t material = add({.name = name});
  requests_.push_back({.referrer = part.path(), .name = file, .material = name});
  const bool is_nearest = std::string_view(texture.attribute("filter").value()) == "nearest";
  textures_.emplace_back(
      material, Texture{.wrap_u = read_wrap(texture, "tilestyleu"),
                        .wrap_v = read_wrap(texture, "tilestylev"),
                        .filter = is_nearest ? TextureFilter::nearest : TextureFilter::linear});
  std::vector<Paint> paints;
  for (const pugi::xml_node point : children_named(group, "tex2coord")) {
    const Vec3 uv = to_float({part.number(point, "u"), part.number(point, "v"), 0});
    paints.push_back(
        {.material = material, .uv = is_finite(uv) ? from_upward_uv({uv.x, uv.y}) : Vec2{}});
  }
  return paints;
}

// Only layers may refer to composites, and nothing to layers, which rules out cycles.
const std::vector<Paint>& Paints::simpler_group(Part& part, uint32_t id, pugi::xml_node user) {
  const std::string_view kind = local_name(part.resource(id));
  if (kind == "multiproperties" || kind == local_name(user)) {
    throw InputError(
        fmt::format("{} cannot be made of {}", describe(user), describe(part.resource(id))));
  }
  return group(part, id);
}

std::vector<Paint> Paints::read_composites(Part& part, pugi::xml_node group) {
  const std::vector<Paint>& bases = simpler_group(part, read_index(group, "matid"), group);
  const std::vector<double> indices = part.numbers(group, "matindices");
  std::vector<Paint> paints;
  for (const pugi::xml_node composite : children_named(group, "composite")) {
    const std::vector<double> shares = part.numbers(composite, "values");
    Vec4 sum{0, 0, 0, 0};
    for (size_t i = 0; i < min(shares.size(), indices.size()); ++i) {
      const double share = shares[i] > 0 ? min(shares[i], 1.0) : 0;
      sum = sum + color_of(entry_of(bases, indices[i], group)) * static_cast<float>(share);
    }
    paints.push_back(sum.w > 1e-9f ? Paint{material_for_colors, sum * (1 / sum.w)} : Paint{});
  }
  return paints;
}

std::vector<Paint> Paints::read_layers(Part& part, pugi::xml_node group) {
  constexpr Limit most_layers{16, "layers of properties"};
  std::vector<const std::vector<Paint>*> layers;
  std::vector<bool> multiplies{false};
  std::string_view methods = group.attribute("blendmethods").value();
  for (const double id : part.numbers(group, "pids")) {
    most_layers.check(layers.size() + 1);
    layers.push_back(&simpler_group(
        part, id >= 0 && id < UINT32_MAX ? static_cast<uint32_t>(id) : UINT32_MAX, group));
    multiplies.push_back(take_word(methods) == "multiply");
  }
  std::vector<Paint> paints;
  for (const pugi::xml_node multi : children_named(group, "multi")) {
    std::vector<double> indices = part.numbers(multi, "pindices");
    indices.resize(layers.size());
    Paint paint;
    for (size_t i = 0; i < layers.size(); ++i) {
      const Paint& layer = entry_of(*layers[i], indices[i], group);
      if (i > 0 && (layer.uv || paint.uv))
        repairs_.note(textured_layers, [&] { return describe(group); });
      if (i == 0 || layer.uv) paint = layer;
      if (i == 0 || paint.uv) continue;
      const Rgb below = color_of(paint).xyz();
      const Vec4 above = color_of(layer);
      const Rgb blend = multiplies[i] ? below * above.xyz() : mix(below, above.xyz(), above.w);
      paint = {material_for_colors, Vec4{blend.x, blend.y, blend.z, 1}};
    }
    paints.push_back(paint);
  }
  return paints;
}

const std::vector<Paint>& Paints::group(Part& part, uint32_t id) {
  const pugi::xml_node element = part.resource(id);
  if (const auto known = groups_.find(element); known != groups_.end()) return known->second;
  if (!attribute_named(element, "displaypropertiesid").empty()) {
    repairs_.note(display_properties, [&] { return describe(element); });
  }
  const std::string_view kind = local_name(element);
  if (kind == "basematerials") return groups_[element] = read_base_materials(element);
  if (kind == "colorgroup") return groups_[element] = read_colors(element);
  if (kind == "texture2dgroup") return groups_[element] = read_texture_coordinates(part, element);
  if (kind == "compositematerials") return groups_[element] = read_composites(part, element);
  if (kind == "multiproperties") return groups_[element] = read_layers(part, element);
  throw InputError(describe(element) + " is not a group of properties");
}

std::vector<Material> Paints::finish(const std::filesystem::path& package,
                                     const LoadOptions& options) && {
  for (TextureRequest& request : requests_) request.place = package.string();
  const auto bitmaps = load_textures(requests_, options);
  for (size_t i = 0; i < bitmaps.size(); ++i) {
    auto& [material, texture] = textures_[i];
    texture.bitmap = bitmaps[i];
    if (texture.bitmap) materials_[material].color = {{1, 1, 1}, texture};
  }
  return std::move(materials_);
}

}  // namespace lambent::three_mf
