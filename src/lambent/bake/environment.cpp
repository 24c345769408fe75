#include "lambent/bake/environment.hpp"

#include <tbb/parallel_for.h>

#include <array>
#include <numbers>

#include "lambent/bake/distributions.hpp"
#include "lambent/bake/sky.hpp"
#include "lambent/base/transform.hpp"
#include "lambent/image/image.hpp"

namespace lambent::bake {
namespace {

float smooth_step(float from, float to, float value) {
  const float t = clamp((value - from) / (to - from), 0.0f, 1.0f);
  return t * t * (3 - 2 * t);
}

/// A rectangle at unit distance that faces the origin.
struct SoftBox {
  Vec3 towards;
  Vec2 half_size;
  Rgb radiance;

  Rgb seen_along(Vec3 direction) const {
    const Vec3 forward = normalize(towards);
    const float depth = dot(direction, forward);
    if (depth <= 0) return {};
    const Vec3 right = normalize(cross(forward, {0, 1, 0}));
    const auto inside = [&](Vec3 axis, float half) {
      return smooth_step(half + 0.04f, half - 0.04f, std::abs(dot(direction, axis)) / depth);
    };
    return radiance * (inside(right, half_size.x) * inside(cross(right, forward), half_size.y));
  }
};

constexpr std::array<SoftBox, 4> soft_boxes{{
    {{-0.55f, 0.65f, 0.75f}, {0.36f, 0.28f}, {7.4f, 7.1f, 6.7f}},
    {{1.0f, 0.3f, 0.45f}, {0.3f, 0.42f}, {1.7f, 1.8f, 2.0f}},
    {{0.05f, 1.0f, -0.1f}, {0.45f, 0.25f}, {2.0f, 2.0f, 2.0f}},
    {{0.7f, 0.75f, -0.7f}, {0.35f, 0.12f}, {5.0f, 5.0f, 5.0f}},
}};

/// The built-in studio as an environment map: key, fill, top and rim soft boxes around a grey
/// backdrop, set up for a camera on the +Z side. A white ball in it has a radiance of about 1.
Image paint_studio() {
  Image image({512, 256});
  for (uint32_t y = 0; y < image.height(); ++y) {
    const float polar = (static_cast<float>(y) + 0.5f) / static_cast<float>(image.height()) * pi;
    const Rgb backdrop = Rgb::all(mix(0.2f, 0.42f, smooth_step(-0.9f, 0.5f, std::cos(polar))));
    for (uint32_t x = 0; x < image.width(); ++x) {
      const float azimuth =
          (static_cast<float>(x) + 0.5f) / static_cast<float>(image.width()) * 2 * pi;
      const Vec3 direction{-std::sin(polar) * std::sin(azimuth), std::cos(polar),
                           std::sin(polar) * std::cos(azimuth)};
      Rgb radiance = backdrop;
      for (const SoftBox& box : soft_boxes) radiance += box.seen_along(direction);
      image.at(x, y) = radiance;
    }
  }
  return image;
}

/// If a gradient's ends differ by less than this factor, BSDF sampling alone gives less noise in
/// the same time than adding next-event estimation (NEE).
constexpr float even_sky_contrast = 4;

/// Fills the sampling tables, and returns the mean luminance over all directions.
float tabulate(kernel::EnvironmentMapArrays<Array>& map) {
  const uint32_t rows = map.height + 1;
  const size_t stride = map.width + 1;
  map.row_cumulative.resize(rows + 1);
  map.cell_cumulative.resize(rows * stride);
  const size_t guide_stride = kernel::guide_size(map.width);
  map.row_guide.resize(kernel::guide_size(rows));
  map.cell_guide.resize(rows * guide_stride);
  map.row_density.resize(rows);

  const kernel::EnvironmentMap view{map.map<kernel::ConstSpan>(host_view)};
  std::vector<double> sines(rows);
  std::vector<double> row_weights(rows);
  tbb::parallel_for(0U, rows, [&](uint32_t row) {
    std::vector<double> weights(map.width);
    for (uint32_t column = 0; column < map.width; ++column) {
      weights[column] = luminance(view.cell(column, row).at({0.5f, 0.5f}));
    }
    const double top = max(row - 0.5, 0.0) / map.height;
    const double bottom = min<double>(row + 0.5, map.height) / map.height;
    sines[row] = std::sin(std::numbers::pi * (top + bottom) / 2);
    const std::span cumulative = std::span(map.cell_cumulative).subspan(row * stride, stride);
    row_weights[row] =
        make_cumulative(weights, cumulative) * sines[row] * (bottom - top) / map.width;
    make_guide(cumulative, std::span(map.cell_guide).subspan(row * guide_stride, guide_stride));
  });
  const double total = make_cumulative(row_weights, map.row_cumulative);
  make_guide(map.row_cumulative, map.row_guide);
  if (total < 1e-30) return 0;
  for (uint32_t row = 0; row < rows; ++row) {
    map.row_density[row] = static_cast<float>(sines[row] / total);
  }
  return static_cast<float>(total * std::numbers::pi / 2);
}

Rgb strengthened(Rgb radiance, const lambent::Environment& settings) {
  const Rgb result = radiance * settings.strength;
  if (!(max_component(result) <= 1e30f)) throw InputError("the environment is brighter than 1e30");
  return result;
}

Environment bake_map(const Image& image, const lambent::Environment& settings) {
  Environment baked{.features = kernel::feature::environment_light};
  const double turn = radians(settings.rotation);
  baked.map.width = image.width();
  baked.map.height = image.height();
  baked.map.rotation = {static_cast<float>(std::cos(turn)), static_cast<float>(std::sin(turn))};
  baked.map.texels.reserve(image.pixels().size());
  for (const Rgb texel : image.pixels()) baked.map.texels.push_back(strengthened(texel, settings));
  baked.mean_luminance = tabulate(baked.map);
  baked.uses_nee = baked.mean_luminance > 0 && settings.shadow_rays.value_or(true);
  return baked;
}

Environment bake_source(const Gradient& gradient, const lambent::Environment& settings) {
  Environment baked{
      {strengthened(gradient.bottom, settings), strengthened(gradient.top, settings)}};
  const float bottom = luminance(baked.gradient.bottom);
  const float top = luminance(baked.gradient.top);
  baked.mean_luminance = (bottom + top) / 2;
  const bool is_uneven = max(bottom, top) > even_sky_contrast * min(bottom, top);
  baked.uses_nee = bottom + top > 0 && settings.shadow_rays.value_or(is_uneven);
  if (baked.uses_nee) baked.features = kernel::feature::environment_light;
  return baked;
}

Environment bake_source(const EnvironmentMap& map, const lambent::Environment& settings) {
  return bake_map(*map.image, settings);
}

Environment bake_source(const Studio& /*studio*/, const lambent::Environment& settings) {
  static const Image studio = paint_studio();
  return bake_map(studio, settings);
}

Environment bake_source(const Sky& sky, const lambent::Environment& settings) {
  Daylight daylight = paint_sky(sky);
  Environment baked = bake_map(daylight.sky, settings);
  daylight.sun.direction =
      Transform::rotation({0, 1, 0}, settings.rotation).vector(daylight.sun.direction);
  daylight.sun.irradiance = strengthened(daylight.sun.irradiance, settings);
  baked.sun = daylight.sun;
  return baked;
}

}  // namespace

Environment bake_environment(const lambent::Environment& environment) {
  return std::visit([&](const auto& source) { return bake_source(source, environment); },
                    environment.source);
}

}  // namespace lambent::bake
