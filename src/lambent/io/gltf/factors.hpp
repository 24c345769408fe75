// The numbers and colours of materials and lights. They are clamped rather than refused, because
// exporters round them past their limits.
#pragma once

#include "lambent/base/color.hpp"
#include "lambent/io/gltf/properties.hpp"

namespace lambent::gltf {

inline constexpr double largest_float = std::numeric_limits<float>::max();

/// Into the range from 0 to `high`.
float clamp_factor(double value, double high);
Rgb clamp_color(Vec3d color, double high);

float read_fraction(const JsonValue& owner, std::string_view key, double otherwise);
float read_amount(const JsonValue& owner, std::string_view key, double otherwise);
Rgb read_color(const JsonValue& owner, std::string_view key, double otherwise, double high);

}  // namespace lambent::gltf
