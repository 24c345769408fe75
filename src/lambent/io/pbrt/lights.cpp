#include "lambent/io/pbrt/converter.hpp"

namespace lambent::pbrt {
namespace {

/// A light that states its flux has that for each unit of its colour.
Rgb with_flux(Rgb color, const Entity& light, const char* name, double flux_of_unit) {
  const double flux = light.number(name, -1);
  return flux > 0 && flux_of_unit > 0 ? scaled_amount(color, flux / flux_of_unit) : color;
}

/// Clarberg's equal-area mapping of the sphere to a square, with +z in the middle.
Rgb octahedral_color(const TextureImage& picture, Vec3d direction) {
  const double radius = std::sqrt(max(1 - std::abs(direction.z), 0.0));
  double v =
      radius * std::atan2(std::abs(direction.y), std::abs(direction.x)) * 2 / std::numbers::pi;
  double u = radius - v;
  if (direction.z < 0) std::tie(u, v) = std::pair(1 - v, 1 - u);
  return filtered_color(picture, (std::copysign(u, direction.x) + 1) / 2,
                        (std::copysign(v, direction.y) + 1) / 2, Wrap::clamp);
}

/// On a surface that faces +z. Points that are uniform on its disk are weighted by the cosine.
double illuminance_from(const TextureImage& picture) {
  constexpr int count = 1 << 20;
  double sum = 0;
  for (int i = 0; i < count; ++i) {
    const double share = (i + 0.5) / count;
    const double angle = 2 * std::numbers::pi * std::numbers::phi * i;
    sum += luminance(
        octahedral_color(picture, {std::sqrt(share) * std::cos(angle),
                                   std::sqrt(share) * std::sin(angle), std::sqrt(1 - share)}));
  }
  return std::numbers::pi * sum / count;
}

/// pbrt makes a light of each triangle or patch, and gives the stated power to each.
size_t light_count(const ShapeStatement& statement, const Shape& shape) {
  if (!statement.type.ends_with("mesh") && statement.type != "loopsubdiv") return 1;
  size_t triangles = 0;
  for (const Mesh& mesh : shape.geometry->meshes) triangles += mesh.triangles.size();
  return max<size_t>(statement.type == "bilinearmesh" ? triangles / 2 : triangles, 1);
}

}  // namespace

Rgb Converter::light_color(const Entity& entity, std::string_view name) {
  return scaled_amount(color(entity, name, Rgb::all(1), SpectrumUse::emission),
                       entity.number("scale", 1) * exposure_);
}

void Converter::add_point_light(const Placed& light) {
  PointLight point{.position = light.to_world.point(light.point("from", {0, 0, 0}))};
  double solid_angle = 4 * std::numbers::pi;
  if (light.type == "spot") {
    const double outer = light.number("coneangle", 30);
    const double inner = outer - light.number("conedeltaangle", 5);
    point.spot = spot_between(
        light.to_world.vector(light.point("to", {0, 0, 1}) - light.point("from", {0, 0, 0})), inner,
        outer, source_);
    const auto cosine = [](double degrees) { return std::cos(degrees * std::numbers::pi / 180); };
    solid_angle = std::numbers::pi * (2 - cosine(inner) - cosine(outer));
  }
  point.intensity = with_flux(light_color(light, "I"), light, "power", solid_angle);
  assembler_.add(std::move(point));
}

void Converter::add_infinite_light(const Placed& light) {
  const Rgb tint = light_color(light, "L");
  const std::string file = light.text("filename", "");
  const auto picture = file.empty() ? nullptr : painter_.picture(file);
  if (!picture)
    return assembler_.add_environment(with_flux(tint, light, "illuminance", std::numbers::pi));
  if (!assembler_.takes_environment_map(light)) return;
  const Size size = picture->size();
  if (size.width != size.height)
    throw InputError(in_quotes(file) +
                     " is not square; convert it with pbrt's imgtool makeequiarea");
  const Rgb scale = light.has("illuminance")
                        ? with_flux(tint, light, "illuminance", illuminance_from(*picture))
                        : tint;
  assembler_.add_environment(
      [&](Vec3d direction) { return scale * octahedral_color(*picture, direction); },
      light.to_world, 2 * size.width);
}

void Converter::add_light(const Placed& light) {
  if (light.type == "goniometric") source_.replace(light, "is replaced by a point light");
  if (light.type == "point" || light.type == "spot" || light.type == "goniometric")
    return add_point_light(light);
  if (light.type == "infinite") return add_infinite_light(light);
  if (light.type != "distant") return source_.drop(light);
  assembler_.add(DistantLight{
      .direction =
          light.to_world.vector(light.point("to", {0, 0, 1}) - light.point("from", {0, 0, 0})),
      .irradiance = with_flux(light_color(light, "L"), light, "illuminance", 1)});
}

std::shared_ptr<const Emitter> Converter::emitter(const ShapeStatement& statement,
                                                  const Shape& shape) {
  const Placed& light = *statement.attributes.area_light;
  const auto make = [&] {
    const bool is_two_sided = light.flag("twosided");
    Rgb radiance = light_color(light, "L");
    const std::string file = light.text("filename", "");
    const Paint picture =
        file.empty() ? Paint::grey(1) : painter_.image(file, {}, Paint::Texels::srgb);
    if (light.has("power")) {
      const size_t count = light_count(statement, shape);
      if (count > 2)
        source_.warn("the triangles of a light that states its power all get the same radiance");
      const double area = (is_two_sided ? 2 : 1) * shape.extent().area / static_cast<double>(count);
      radiance = with_flux(radiance, light, "power",
                           std::numbers::pi * area * luminance(painter_.mean(picture)));
    }
    return std::make_shared<const Emitter>(
        Emitter{painter_.radiance(picture.times(radiance)), is_two_sided});
  };
  const auto read = [&] { return source_.reading(light, make); };
  return light.has("power") ? read() : remembered(emitters_, &light, read);
}

}  // namespace lambent::pbrt
