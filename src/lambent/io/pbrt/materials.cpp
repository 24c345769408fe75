// Spectra, textures and materials.
#include "lambent/io/pbrt/converter.hpp"

namespace lambent::pbrt {
namespace {

struct Glass {
  std::string_view name;
  float ior, abbe_number;
};

constexpr auto glasses = std::to_array<Glass>({{"glass-BK7", 1.5168f, 64.2f},
                                               {"glass-BAF10", 1.6700f, 47.1f},
                                               {"glass-FK51A", 1.4866f, 84.5f},
                                               {"glass-LASF9", 1.8503f, 32.2f},
                                               {"glass-F5", 1.6727f, 32.3f},
                                               {"glass-F10", 1.7283f, 28.5f},
                                               {"glass-F11", 1.7847f, 25.7f}});

const Glass* find_glass(std::string_view name) {
  const auto* found = std::ranges::find(glasses, name, &Glass::name);
  return found == glasses.end() ? nullptr : found;
}

/// The colour temperature of a standard illuminant, or else that of daylight.
double kelvins_of(std::string_view illuminant) {
  constexpr auto fluorescent =
      std::to_array({6430, 4230, 3450, 2940, 6350, 4150, 6500, 5000, 4150, 5000, 4000, 3000});
  for (size_t i = 0; i < fluorescent.size(); ++i) {
    if (illuminant == fmt::format("stdillum-F{}", i + 1)) return fluorescent[i];
  }
  return illuminant == "stdillum-A" ? 2856 : illuminant == "stdillum-D50" ? 5003 : 6000;
}

/// From a mesh's coordinates, whose v is turned over, to the texture's s and t.
UvTransform mapping_of(const Entity& texture, Source& source) {
  if (const std::string mapping = texture.text("mapping", "uv"); mapping != "uv") {
    source.warn(fmt::format("the texture mapping {} is replaced by the mesh's own coordinates",
                            in_quotes(mapping)));
    texture.skip({"v1", "v2"});
  }
  const float v_scale = texture.real("vscale", 1);
  return {{texture.real("uscale", 1), 0},
          {0, -v_scale},
          {texture.real("udelta", 0), v_scale + texture.real("vdelta", 0)}};
}

/// The diffuse reflectance of a thick medium, by van de Hulst's approximation.
float reflectance_of_medium(float absorption, float scattering) {
  const float s = std::sqrt(absorption / max(absorption + scattering, 1e-30f));
  return (1 - s) * (1 - 0.139f * s) / (1 + 1.17f * s);
}

}  // namespace

Rgb Converter::named_spectrum(const std::string& name, SpectrumUse use) {
  if (const Glass* glass = find_glass(name)) return Rgb::all(glass->ior);
  if (name == "stdillum-D65") return Rgb::all(1);
  if (name.starts_with("stdillum-") || name == "illum-acesD60") {
    source_.warn(fmt::format("the illuminant {} is replaced by a black body", in_quotes(name)));
    return with_unit_luminance(rgb_of_blackbody(kelvins_of(name)));
  }
  if (name.starts_with("metal-") && (name.ends_with("-eta") || name.ends_with("-k"))) {
    const Metal metal = surfaces_.metal(name.substr(6, name.rfind('-') - 6));
    return name.ends_with("-k") ? metal.k : metal.eta;
  }
  return remembered(spectrum_files_, {name, use}, [&] {
    return rgb_of_spectrum(parse_spectrum_file(source_.text_of(name).text), use);
  });
}

Rgb Converter::color(const Entity& entity, std::string_view name, Rgb fallback, SpectrumUse use) {
  const Parameter* parameter = entity.find(name);
  if (parameter == nullptr) return fallback;
  if (parameter->type == "texture") return painter_.flattened(paint(entity, name, 0));
  if (parameter->type == "float") return Rgb::all(max(entity.real(name, 0), 0.f));
  if (parameter->type == "rgb" || parameter->type == "color")
    return max(to_float(entity.point(name, {})), Rgb{});
  if (parameter->type != "blackbody" && parameter->type != "spectrum")
    parameter->refuse("a colour or a spectrum");

  source_.warn("spectra are converted to RGB");
  if (parameter->type == "blackbody")
    return with_unit_luminance(rgb_of_blackbody(entity.number(name, 0)));
  const Rgb converted = parameter->texts.empty() ? rgb_of_spectrum(parameter->numbers, use)
                                                 : named_spectrum(entity.text(name, ""), use);
  // pbrt takes only the colour from a light's spectrum.
  return use == SpectrumUse::emission ? with_unit_luminance(converted) : converted;
}

Paint Converter::paint(const Entity& entity, std::string_view name, double fallback,
                       bool is_number) {
  const Parameter* parameter = entity.find(name);
  if (parameter != nullptr && parameter->type == "texture")
    return texture(entity.text(name, ""), is_number);
  return {color(entity, name, Paint::grey(fallback).high)};
}

const Paint& Converter::texture(const std::string& name, bool is_number) {
  // The two kinds may have the same names.
  if (!(is_number ? description_.float_textures : description_.spectrum_textures).contains(name))
    is_number = !is_number;
  const Placed& entity = named(
      is_number ? description_.float_textures : description_.spectrum_textures, "texture", name);
  return remembered(textures_, &entity, [&] {
    return source_.reading(entity, [&] { return make_texture(entity, is_number); });
  });
}

Paint Converter::image_texture(const Entity& entity, bool is_number) {
  entity.skip({"maxanisotropy"});
  const std::string wrap = entity.text("wrap", "repeat");
  if (wrap == "black") source_.warn(R"(the wrap mode "black" is replaced by "clamp")");
  Texture how{.filter = entity.text("filter", "") == "point" ? TextureFilter::nearest
                                                             : TextureFilter::linear,
              .transform = mapping_of(entity, source_)};
  how.wrap_u = how.wrap_v = wrap == "repeat" ? Wrap::repeat : Wrap::clamp;
  // t runs up a picture.
  how.transform.v_axis.y *= -1;
  how.transform.offset.y = 1 - how.transform.offset.y;

  const std::string encoding = entity.text("encoding", "sRGB");
  if (encoding != "sRGB" && encoding != "linear")
    source_.warn(fmt::format("the encoding {} is replaced by sRGB", in_quotes(encoding)));
  Paint image = painter_.image(entity.required_text("filename"), how,
                               encoding == "linear" ? Paint::Texels::linear : Paint::Texels::srgb);
  if (is_number) image = painter_.preferring_alpha(image);
  image = image.times(Rgb::all(entity.real("scale", 1)));
  return entity.flag("invert")
             ? painter_.mapped(image, "complement", [](float value) { return 1 - value; })
             : image;
}

Paint Converter::make_texture(const Entity& entity, bool is_number) {
  const auto input = [&](const char* name, double fallback) {
    return paint(entity, name, fallback, is_number);
  };
  const std::string& type = entity.type;
  if (type == "imagemap") return image_texture(entity, is_number);
  if (type == "constant") return input("value", 1);
  if (type == "scale") return painter_.product(input("tex", 1), paint(entity, "scale", 1, true));
  if (type == "mix")
    return painter_.mix(input("tex1", 0), input("tex2", 1), paint(entity, "amount", 0.5, true));
  if (type == "checkerboard" && entity.number("dimension", 2) == 2) {
    const UvTransform mapping = mapping_of(entity, source_);
    const Rgb first = painter_.flattened(input("tex1", 1));
    return Paint::checks(first, painter_.flattened(input("tex2", 0)),
                         {mapping.u_axis * 0.5f, mapping.v_axis * 0.5f, mapping.offset * 0.5f});
  }
  source_.replace(entity, "is replaced by a constant");
  const Rgb first = painter_.mean(input(type == "dots" ? "inside" : "tex1", 1));
  return {(first + painter_.mean(input(type == "dots" ? "outside" : "tex2", 0))) / 2.f};
}

Paint Converter::roughness(const Entity& entity, const std::string& prefix) {
  const bool is_remapped = entity.flag("remaproughness", true);
  const auto alpha = [&](const std::string& axis) {
    const std::string name = prefix + (entity.has(prefix + axis) ? axis : "roughness");
    const Paint given = paint(entity, name, 0, true);
    return is_remapped
               ? painter_.mapped(given, "square root", [](float value) { return std::sqrt(value); })
               : given;
  };
  const Paint alpha_u = alpha("uroughness");
  return surfaces_.roughness(alpha_u, alpha("vroughness"));
}

Material Converter::conductor(const Entity& entity, const std::string& prefix) {
  const Paint rough = roughness(entity, prefix);
  if (entity.has("reflectance")) return surfaces_.conductor(paint(entity, "reflectance", 1), rough);
  const Metal copper = surfaces_.metal("Cu");
  return surfaces_.conductor(
      {color(entity, prefix + "eta", copper.eta), color(entity, prefix + "k", copper.k)},
      Paint::grey(1), rough);
}

Material Converter::dielectric(const Entity& entity) {
  const bool is_thin = entity.type == "thindielectric";
  const float ior = color(entity, "eta", Rgb::all(1.5f)).y;
  Material material =
      surfaces_.dielectric(ior, is_thin ? Paint{} : roughness(entity), Paint::grey(1), is_thin);
  const Parameter* eta = entity.find("eta");
  if (const Glass* glass = eta != nullptr && eta->texts.size() == 1 && !is_thin
                               ? find_glass(eta->texts[0])
                               : nullptr) {
    std::get<Dielectric>(material.surface).dispersion = 20 / glass->abbe_number;
  }
  return material;
}

Material Converter::translucent(const Entity& entity) {
  const Rgb scale = Rgb::all(entity.real("scale", 1));
  const Paint reflected = paint(entity, "reflectance", 0.25).times(scale);
  const Paint transmitted = paint(entity, "transmittance", 0.25).times(scale);
  // A Material shares its light between the two sides, so each colour makes up for the other's
  // share.
  const float front = max_component(painter_.mean(reflected));
  const float back = max_component(painter_.mean(transmitted));
  const float share = front + back > 0 ? back / (front + back) : 0;
  if (front + back > 1)
    source_.warn("a diffuse transmitter that gives more light than it gets is dimmed");
  const Textured<Rgb> through = painter_.color(transmitted.times(Rgb::all(1 / max(share, 1e-6f))));
  return surfaces_.with_color(
      MetallicRoughness{
          .metallic = {0}, .specular = {0}, .diffuse_transmission = {{share}, through}},
      reflected.times(Rgb::all(1 / max(1 - share, 1e-6f))));
}

Material Converter::make_material(const Entity& entity) {
  const std::string& type = entity.type;
  if (type == "diffuse") return surfaces_.with_color(Diffuse{}, paint(entity, "reflectance", 0.5));
  if (type == "conductor") return conductor(entity);
  if (type == "dielectric" || type == "thindielectric") return dielectric(entity);
  if (type == "diffusetransmission") return translucent(entity);
  if (type == "interface" || type == "none" || type.empty())
    return surfaces_.with_color(Volume{}, Paint::grey(1));
  if (type == "coateddiffuse") {
    entity.skip({"maxdepth", "nsamples"});
    const float ior = color(entity, "eta", Rgb::all(1.5f)).y;
    // The coat absorbs with a coefficient of 1. Diffuse light crosses it twice, by twice its
    // thickness.
    const Paint base =
        paint(entity, "reflectance", 0.5)
            .times(Rgb::all(std::exp(-4 * color(entity, "thickness", Rgb::all(0.01f)).y)));
    const Paint seen = surfaces_.darkened_by_coat(base, ior);
    return surfaces_.plastic(seen, ior, roughness(entity));
  }
  if (type == "coatedconductor") {
    Material metal = conductor(entity, "conductor.");
    metal.surface =
        MetallicRoughness{.roughness = std::get<Conductor>(metal.surface).roughness,
                          .clearcoat = {{1}, painter_.number(roughness(entity, "interface."))}};
    source_.replace(entity, "is approximated by glTF's clearcoat");
    return metal;
  }
  if (type == "mix") {
    const Parameter* names = entity.find("materials");
    if (names == nullptr || names->texts.size() != 2)
      throw InputError(R"(a mix needs two names in "materials")");
    const std::string& name =
        names->texts[painter_.mean(paint(entity, "amount", 0.5, true)).y > 0.5f ? 1 : 0];
    source_.replace(entity, "is replaced by the one of its two that has the larger share");
    return *material(&named(description_.materials, "material", name));
  }
  if (type == "subsurface") {
    const Rgb absorption = color(entity, "sigma_a", {0.0011f, 0.0024f, 0.014f});
    const Rgb scattering = color(entity, "sigma_s", {2.55f, 3.21f, 3.77f});
    Paint seen = paint(entity, "reflectance", 1);
    for (int i = 0; i < 3 && !entity.has("reflectance"); ++i)
      seen.high.set(i, reflectance_of_medium(absorption[i], scattering[i]));
    source_.replace(entity, "is replaced by plastic of its colour");
    return surfaces_.plastic(seen, entity.number("eta", 1.33), roughness(entity));
  }
  for (const char* old : {"matte", "plastic", "glass", "metal", "mirror", "substrate", "uber",
                          "translucent", "kdsubsurface", "disney", "fourier"}) {
    if (type == old)
      throw InputError(entity.describe() +
                       " is from pbrt-v3; convert the scene with pbrt --upgrade");
  }
  source_.replace(entity, "is replaced by a matte one");
  return surfaces_.with_color(Diffuse{}, paint(entity, "reflectance", 0.5));
}

std::shared_ptr<const Material> Converter::material(const Placed* entity, const std::string& name) {
  return remembered(materials_, entity, [&]() -> std::shared_ptr<const Material> {
    if (entity == nullptr)
      return std::make_shared<Material>(surfaces_.with_color(Diffuse{}, Paint::grey(0.5)));
    return source_.reading(*entity, [&]() -> std::shared_ptr<const Material> {
      if (entity->kind == "NamedMaterial")
        return material(&named(description_.materials, "material", entity->type), entity->type);
      const auto made = std::make_shared<Material>(make_material(*entity));
      made->name = shortened_name(name);
      if (const std::string file = entity->text("normalmap", ""); !file.empty()) {
        if (const auto picture = painter_.picture(file))
          made->normal = NormalMap{{.bitmap = picture}};
      }
      return made;
    });
  });
}

}  // namespace lambent::pbrt
