#include "lambent/io/conversion/surfaces.hpp"

#include "lambent/base/names.hpp"

namespace lambent::conversion {
namespace {

float index_of_refraction(double ior) { return static_cast<float>(clamp(ior, 1.0, 100.0)); }

/// The share of diffuse light that a smooth surface reflects back inside, by the fit of Egan and
/// Hilgeman (1973).
float internal_reflectance(float ior) {
  return clamp(-1.4399f / square(ior) + 0.7099f / ior + 0.6681f + 0.0636f * ior, 0.f, 0.99f);
}

}  // namespace

Paint Surfaces::roughness(const Paint& alpha_u, const Paint& alpha_v) {
  const auto root = [&](const Paint& paint) {
    return painter_.mapped(paint, "square root", [](float value) { return std::sqrt(value); });
  };
  if (alpha_u.high == alpha_v.high && alpha_u.texture == alpha_v.texture) return root(alpha_u);
  source_.warn("anisotropic roughness is replaced by the geometric mean of its two values");
  return root(painter_.product(root(alpha_u), root(alpha_v)));
}

Metal Surfaces::metal(std::string_view formula) {
  if (const std::optional<Metal> known = find_metal(formula)) return *known;
  source_.warn(fmt::format("the metal {} is drawn as grey steel", in_quotes(formula)));
  return {Rgb::all(2.9f), Rgb::all(3)};
}

Material Surfaces::with_color(Surface surface, const Paint& color) {
  return {.surface = std::move(surface),
          .color = painter_.color(color),
          .vertex_colors = color.takes_vertex_colors};
}

Material Surfaces::conductor(const Paint& normal_reflectance, const Paint& roughness) {
  if (normal_reflectance.texture || normal_reflectance.high != Rgb::all(1))
    source_.warn("the Fresnel term of conductors is approximated by Schlick's");
  return with_color(Conductor{painter_.number(roughness), /*multiple_scattering=*/false},
                    normal_reflectance);
}

Material Surfaces::conductor(const Metal& metal, const Paint& tint, const Paint& roughness) {
  return conductor(tint.times(metal.normal_reflectance()), roughness);
}

Material Surfaces::dielectric(double ior, const Paint& roughness, const Paint& tint, bool is_thin) {
  if (ior < 1) source_.warn("a dielectric whose index is below 1 is drawn as a bubble of air");
  return with_color(Dielectric{.roughness = painter_.number(roughness),
                               .ior = index_of_refraction(ior),
                               .thin_walled = is_thin,
                               .multiple_scattering = false},
                    tint);
}

Material Surfaces::plastic(const Paint& color, double ior, const Paint& roughness) {
  source_.warn("a coat over a matte base is approximated by glTF's plastic");
  return with_color(MetallicRoughness{.metallic = {0},
                                      .roughness = painter_.number(roughness),
                                      .ior = index_of_refraction(ior)},
                    color);
}

Paint Surfaces::darkened_by_coat(const Paint& color, double ior) {
  const float returned = internal_reflectance(index_of_refraction(ior));
  return painter_.mapped(color, fmt::format("under {}", returned), [&](float albedo) {
    return albedo * (1 - returned) / (1 - albedo * returned);
  });
}

}  // namespace lambent::conversion
