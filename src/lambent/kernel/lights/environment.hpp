// The environment light: a gradient or an importance-sampled map.
#pragma once

#include "lambent/kernel/features.hpp"
#include "lambent/kernel/lights/light_sample.hpp"
#include "lambent/kernel/sampling/discrete.hpp"
#include "lambent/kernel/sampling/mappings.hpp"

namespace lambent::kernel {

struct EnvironmentValue {
  Rgb radiance;
  float pdf;
};

struct GradientSky {
  Rgb bottom{}, top{};

  LAMBENT_PORTABLE EnvironmentValue eval(Vec3 direction) const {
    const Rgb radiance = mix(bottom, top, direction.y / 2 + 0.5f);
    return {radiance, luminance(radiance) / (2 * pi * luminance(bottom + top))};
  }

  LAMBENT_PORTABLE Vec3 sample(Vec2 u) const {
    const Vec3 v = sample_cap({sample_linear(u.x, luminance(top), luminance(bottom)), u.y}, 2);
    return {v.x, v.z, v.y};
  }
};

/// An equirectangular picture, filtered bilinearly.
///
/// It is sampled by cells whose corners are texel centres, and within a cell in proportion to the
/// filtered luminance. So the pdf follows the light exactly, even around a sun of one texel. There
/// is one more row of cells than of texels: the first and the last are half as high.
template <template <class> class Array>
struct EnvironmentMapArrays {
  Array<Rgb> texels;
  Array<float> row_cumulative;
  Array<float> cell_cumulative;  ///< For each row of cells, width + 1 numbers.
  Array<uint32_t> row_guide;
  Array<uint32_t> cell_guide;  ///< For each row of cells, `guide_size(width)` numbers.
  /// For each row of cells, the pdf in the picture's unit square per unit of luminance.
  Array<float> row_density;
  uint32_t width = 0;
  uint32_t height = 0;
  Vec2 rotation{1, 0};  ///< The cosine and sine of the turn about +Y.

  template <template <class> class To, class Convert>
  EnvironmentMapArrays<To> map(Convert&& convert) const {
    return {named(convert(texels), "texels"),
            named(convert(row_cumulative), "row_cumulative"),
            named(convert(cell_cumulative), "cell_cumulative"),
            named(convert(row_guide), "row_guide"),
            named(convert(cell_guide), "cell_guide"),
            named(convert(row_density), "row_density"),
            width,
            height,
            rotation};
  }
};

class EnvironmentMap : public EnvironmentMapArrays<ConstSpan> {
 public:
  LAMBENT_PORTABLE EnvironmentValue eval(Vec3 direction) const {
    const float x = direction.x * rotation.x - direction.z * rotation.y;
    const float z = direction.x * rotation.y + direction.z * rotation.x;
    const float sine = std::sqrt(x * x + z * z);
    const float across = (std::atan2(x, -z) * (0.5f / pi) + 0.5f) * real(width) + 0.5f;
    const float down = std::atan2(sine, direction.y) * (1 / pi) * real(height) + 0.5f;
    const uint32_t column = min(static_cast<uint32_t>(max(across, 0.0f)), width);
    const uint32_t row = min(static_cast<uint32_t>(max(down, 0.0f)), height);
    return value(cell(column, row), row, {across - real(column), down - real(row)}, sine);
  }

  LAMBENT_PORTABLE LightSample sample(Vec2 u) const {
    const Interval row = sample_cumulative(row_cumulative, row_guide, u.y);
    const Interval column =
        sample_cumulative(cell_cumulative.part(row.index * (width + 1), width + 1),
                          cell_guide.part(row.index * guide_size(width), guide_size(width)), u.x);
    const Cell corners = cell(column.index, row.index);
    Vec2 within{};
    within.y = sample_linear(row.position, luminance(corners.at({0.5f, 0})),
                             luminance(corners.at({0.5f, 1})));
    within.x = sample_linear(column.position, luminance(corners.at({0, within.y})),
                             luminance(corners.at({1, within.y})));

    const float top = max(real(row.index) - 0.5f, 0.0f);
    const float bottom = min(real(row.index) + 0.5f, real(height));
    const float polar = mix(top, bottom, within.y) * (pi / real(height));
    const float sine = std::sin(polar);
    if (sine <= 0) return {};
    const Vec2 ring = on_circle(sine, (real(column.index) - 0.5f + within.x) / real(width));
    const EnvironmentValue light = value(corners, row.index, within, sine);
    return {{ring.y * rotation.x - ring.x * rotation.y, std::cos(polar),
             -ring.y * rotation.y - ring.x * rotation.x},
            light.radiance,
            light.pdf};
  }

  struct Cell {
    Rgb top_left, top_right, bottom_left, bottom_right;

    LAMBENT_PORTABLE Rgb at(Vec2 within) const {
      // Weights on both ends, so that a bright texel's rounding error cannot swamp a dim one.
      return (top_left * (1 - within.x) + top_right * within.x) * (1 - within.y) +
             (bottom_left * (1 - within.x) + bottom_right * within.x) * within.y;
    }
  };

  /// The cell whose bottom right corner is this texel's centre. It wraps sideways, not over a pole.
  LAMBENT_PORTABLE Cell cell(uint32_t column, uint32_t row) const {
    const uint32_t left = column == 0 ? width - 1 : column - 1;
    const uint32_t right = column == width ? 0 : column;
    const uint32_t above = (max(row, 1U) - 1) * width;
    const uint32_t below = min(row, height - 1) * width;
    return {texels[above + left], texels[above + right], texels[below + left],
            texels[below + right]};
  }

 private:
  static LAMBENT_PORTABLE float real(uint32_t whole) { return static_cast<float>(whole); }

  LAMBENT_PORTABLE EnvironmentValue value(const Cell& corners, uint32_t row, Vec2 within,
                                          float sine) const {
    const Rgb radiance = corners.at(within);
    return {radiance, luminance(radiance) * row_density[row] / (2 * pi * pi * max(sine, 1e-10f))};
  }
};

/// A map if that has texels, else a gradient.
struct Environment {
  GradientSky gradient;
  EnvironmentMap map;

  template <Features F>
  LAMBENT_PORTABLE EnvironmentValue eval(Vec3 direction) const {
    if (has(F, feature::environment_light) && !map.texels.empty()) return map.eval(direction);
    return gradient.eval(direction);
  }

  LAMBENT_PORTABLE LightSample sample(Vec2 u) const {
    if (!map.texels.empty()) return map.sample(u);
    const Vec3 direction = gradient.sample(u);
    const EnvironmentValue value = gradient.eval(direction);
    return {direction, value.radiance, value.pdf};
  }
};

}  // namespace lambent::kernel
