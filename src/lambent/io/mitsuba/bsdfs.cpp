// Spectra, textures and BSDFs.
#include "lambent/io/mitsuba/converter.hpp"

namespace lambent::mitsuba {
namespace {

/// A number, or the name of a substance.
double index_of_refraction(const Plugin& plugin, std::string_view name, std::string_view fallback) {
  constexpr auto substances =
      std::to_array<std::string_view>({"vacuum",   "helium",          "hydrogen",
                                       "air",      "carbon dioxide",  "water",
                                       "acetone",  "ethanol",         "carbon tetrachloride",
                                       "glycerol", "benzene",         "silicone oil",
                                       "bromine",  "water ice",       "fused quartz",
                                       "pyrex",    "acrylic glass",   "polypropylene",
                                       "bk7",      "sodium chloride", "amber",
                                       "pet",      "diamond"});
  constexpr std::array<double, substances.size()> indices{
      1,     1.000036, 1.000132, 1.000277, 1.00045, 1.333, 1.36,  1.361,
      1.461, 1.4729,   1.501,    1.52045,  1.661,   1.31,  1.458, 1.47,
      1.49,  1.49,     1.5046,   1.544,    1.55,    1.575, 2.419};
  const Parameter* parameter = plugin.find(name);
  if (parameter == nullptr || parameter->type == "string")
    return indices[find_name("substance", plugin.text(name, fallback), substances)];
  if (plugin.number(name, 0) <= 0) parameter->refuse("above 0");
  return plugin.number(name, 0);
}

UvTransform uv_transform_of(const Plugin& texture) {
  const Transform map = texture.transform("to_uv");
  const auto in_plane = [](Vec3d v) {
    const Vec3 narrowed = to_float(min(max(v, Vec3d::all(-1e30)), Vec3d::all(1e30)));
    return Vec2{narrowed.x, narrowed.y};
  };
  // A 3x3 matrix has its translation in its third column.
  const bool is_planar = map.origin == Vec3d{};
  return {in_plane(map.x_axis), in_plane(map.y_axis),
          in_plane(is_planar ? map.z_axis : map.origin)};
}

/// The samples of a "regular" or an "irregular" spectrum.
std::vector<double> samples_of(const Plugin& spectrum) {
  const std::vector<double> values = numbers_in(spectrum.required_text("values"));
  std::vector<double> wavelengths = numbers_in(spectrum.text("wavelengths", ""));
  if (spectrum.type == "regular") {
    const double first = spectrum.number("wavelength_min", spectrum.number("lambda_min", 360));
    const double last = spectrum.number("wavelength_max", spectrum.number("lambda_max", 830));
    wavelengths.resize(values.size(), first);
    for (size_t i = 1; i < values.size(); ++i)
      wavelengths[i] =
          std::lerp(first, last, static_cast<double>(i) / static_cast<double>(values.size() - 1));
  }
  if (wavelengths.size() != values.size())
    throw InputError("a spectrum needs a wavelength for each value");
  std::vector<double> samples;
  for (size_t i = 0; i < values.size(); ++i)
    samples.insert(samples.end(), {wavelengths[i], values[i]});
  return samples;
}

}  // namespace

Paint Converter::paint(const Plugin& plugin, std::string_view name, double fallback,
                       SpectrumUse use) {
  if (const Plugin* texture = plugin.child_named(name)) {
    return remembered(textures_, {texture, use}, [&] {
      return source_.reading(*texture, [&] { return make_texture(*texture, use); });
    });
  }
  const Parameter* parameter = plugin.find(name);
  if (parameter != nullptr && parameter->type == "rgb")
    return {max(to_float(plugin.point(name, {})), Rgb{})};
  if (parameter != nullptr && parameter->type == "spectrum" && parameter->numbers.size() == 1) {
    return {rgb_of_spectrum(std::array{360.0, parameter->numbers[0], 830.0, parameter->numbers[0]},
                            use)};
  }
  if (parameter == nullptr || parameter->type != "spectrum")
    return Paint::grey(max(plugin.number(name, fallback), 0.0));
  source_.warn("spectra are converted to RGB");
  return {rgb_of_spectrum(parameter->numbers, use)};
}

Paint Converter::bitmap(const Plugin& plugin) {
  plugin.skip({"accel", "format"});
  constexpr auto wrap_modes = std::to_array<std::string_view>({"repeat", "clamp", "mirror"});
  Texture how{.filter = plugin.text("filter_type", "") == "nearest" ? TextureFilter::nearest
                                                                    : TextureFilter::linear,
              .transform = uv_transform_of(plugin)};
  how.wrap_u = how.wrap_v =
      static_cast<Wrap>(find_name("wrap_mode", plugin.text("wrap_mode", "repeat"), wrap_modes));
  return painter_.image(plugin.required_text("filename"), how,
                        plugin.flag("raw") ? Paint::Texels::linear : Paint::Texels::srgb);
}

Paint Converter::make_texture(const Plugin& plugin, SpectrumUse use) {
  const std::string& type = plugin.type;
  if (type == "bitmap") return bitmap(plugin);
  if (type == "checkerboard") {
    const Rgb first = color(plugin, "color0", 0.4, use);
    return Paint::checks(first, color(plugin, "color1", 0.2, use), uv_transform_of(plugin));
  }
  if (type == "mesh_attribute" && plugin.text("name", "") == "vertex_color")
    return {.high = Rgb::all(max(plugin.real("scale", 1), 0.f)), .takes_vertex_colors = true};
  if (type == "uniform") return paint(plugin, "value", 1);
  if (type == "rgb" || type == "srgb")
    return paint(plugin, plugin.has("value") ? "value" : "color", 1);
  if (type == "d65") return paint(plugin, "color", 1).times(Rgb::all(plugin.real("scale", 1)));
  if (type == "blackbody" || type == "regular" || type == "irregular") {
    source_.warn("spectra are converted to RGB");
    return {type == "blackbody" ? rgb_of_blackbody(plugin.number("temperature", 0))
                                : rgb_of_spectrum(samples_of(plugin), use)};
  }
  source_.replace(plugin, "is replaced by grey");
  return Paint::grey(0.5);
}

Paint Converter::roughness(const Plugin& plugin) {
  if (!plugin.type.starts_with("rough")) return {};
  plugin.skip({"sample_visible"});
  if (const std::string name = plugin.text("distribution", "beckmann"); name != "ggx")
    source_.warn(fmt::format("the distribution {} is replaced by GGX", in_quotes(name)));
  const auto alpha = [&](const char* name) {
    return paint(plugin, plugin.has(name) || plugin.child_named(name) != nullptr ? name : "alpha",
                 0.1);
  };
  const Paint alpha_u = alpha("alpha_u");
  return surfaces_.roughness(alpha_u, alpha("alpha_v"));
}

Material Converter::conductor(const Plugin& plugin) {
  const std::string formula = plugin.text("material", "none");
  const Metal metal = formula == "none" ? Metal{color(plugin, "eta", 0), color(plugin, "k", 1)}
                                        : surfaces_.metal(formula);
  const Paint tint = paint(plugin, "specular_reflectance", 1);
  return surfaces_.conductor(metal, tint, roughness(plugin));
}

Material Converter::dielectric(const Plugin& plugin) {
  const double inner = index_of_refraction(plugin, "int_ior", "bk7");
  const double outer = index_of_refraction(plugin, "ext_ior", "air");
  const bool is_thin = plugin.type == "thindielectric";
  // Lambent takes the outer index from the solid that a ray is in.
  const bool is_nested = outer > 1.01 && !is_thin;
  if (is_nested) source_.warn("ext_ior is replaced by the index of the solid around the surface");
  const Paint tint = paint(plugin, "specular_transmittance", 1);
  return surfaces_.dielectric(is_nested ? inner : inner / outer, roughness(plugin), tint, is_thin);
}

Material Converter::plastic(const Plugin& plugin) {
  const double ior = index_of_refraction(plugin, "int_ior", "polypropylene") /
                     index_of_refraction(plugin, "ext_ior", "air");
  Paint base = paint(plugin, "diffuse_reflectance", 0.5);
  if (plugin.flag("nonlinear")) base = surfaces_.darkened_by_coat(base, ior);
  Material material = surfaces_.plastic(base, ior, roughness(plugin));
  std::get<MetallicRoughness>(material.surface).specular =
      painter_.number(paint(plugin, "specular_reflectance", 1));
  return material;
}

Material Converter::principled(const Plugin& plugin) {
  const auto number = [&](const char* name, double fallback) {
    return painter_.number(paint(plugin, name, fallback));
  };
  const bool is_thin = plugin.type == "principledthin";
  const double root_of_reflectance =
      std::sqrt(0.08 * clamp(plugin.number("specular", 0.5), 0.0, 10.0));
  const Paint base = paint(plugin, "base_color", 0.5);
  MetallicRoughness surface{.metallic = number("metallic", 0),
                            .roughness = number("roughness", 0.5),
                            .transmission = number("spec_trans", 0),
                            .thin_walled = is_thin};
  surface.ior = clamp(plugin.real("eta", 2 / (1 - root_of_reflectance) - 1), 1.f, 100.f);
  // Disney's coat has a quarter of the strength of glTF's, and an alpha from 0.1 down to 0.001.
  const Paint coat = paint(plugin, "clearcoat", 0).times(Rgb::all(0.25f));
  const float gloss = min(color(plugin, "clearcoat_gloss", 0).y, 1.f);
  if (!is_black(coat.peak()))
    surface.clearcoat = {painter_.number(coat), {std::sqrt(std::lerp(0.1f, 0.001f, gloss))}};
  if (const Paint share = paint(plugin, "diff_trans", 0).times(Rgb::all(0.5f));
      !is_black(share.peak())) {
    surface.diffuse_transmission = {painter_.number(share), painter_.color(base)};
  }
  source_.replace(plugin,
                  "is approximated by glTF's material, without tints, sheen and anisotropy");
  return surfaces_.with_color(surface, base);
}

Material Converter::adapted(const Plugin& plugin, const std::vector<const Plugin*>& inner) {
  const std::string& type = plugin.type;
  if (type == "blendbsdf" && inner.size() == 2) {
    source_.replace(plugin, "is replaced by the one of its two that has the larger share");
    return *material(inner[painter_.mean(paint(plugin, "weight", 0.5)).y > 0.5f ? 1 : 0]);
  }
  Material result = *material(inner[0]);
  if (type == "mask") {
    result.opacity = painter_.number(paint(plugin, "opacity", 0.5));
    result.alpha_mode = AlphaMode::blend;
  } else if (type == "normalmap") {
    if (const Paint normals = paint(plugin, "normalmap", 0); normals.texture)
      result.normal = NormalMap{*normals.texture};
  } else if (type != "twosided" || inner.size() > 1) {
    source_.replace(plugin, "is replaced by the first BSDF within it");
  }
  return result;
}

Material Converter::make_material(const Plugin& plugin) {
  const std::string& type = plugin.type;
  if (const auto inner = plugin.children_of_kind("bsdf"); !inner.empty())
    return adapted(plugin, inner);
  if (type == "null") return surfaces_.with_color(Volume{}, Paint::grey(1));
  if (type == "conductor" || type == "roughconductor") return conductor(plugin);
  if (type == "dielectric" || type == "roughdielectric" || type == "thindielectric")
    return dielectric(plugin);
  if (type == "plastic" || type == "roughplastic") return plastic(plugin);
  if (type == "principled" || type == "principledthin") return principled(plugin);
  if (type != "diffuse") source_.replace(plugin, "is replaced by a matte one");
  return surfaces_.with_color(Diffuse{}, paint(plugin, "reflectance", 0.5));
}

std::shared_ptr<const Material> Converter::material(const Plugin* plugin) {
  return remembered(materials_, plugin, [&] {
    if (plugin == nullptr)
      return std::make_shared<const Material>(surfaces_.with_color(Diffuse{}, Paint::grey(0.5)));
    Material made = source_.reading(*plugin, [&] { return make_material(*plugin); });
    if (!plugin->id.empty()) made.name = shortened_name(plugin->id);
    return std::make_shared<const Material>(std::move(made));
  });
}

}  // namespace lambent::mitsuba
