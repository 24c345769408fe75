#include "lambent/io/gltf/factors.hpp"

namespace lambent::gltf {

float clamp_factor(double value, double high) {
  return static_cast<float>(clamp(value, 0.0, high));
}

Rgb clamp_color(Vec3d color, double high) {
  return {clamp_factor(color.x, high), clamp_factor(color.y, high), clamp_factor(color.z, high)};
}

float read_fraction(const JsonValue& owner, std::string_view key, double otherwise) {
  return clamp_factor(number_or(owner, key, otherwise), 1);
}

Rgb read_color(const JsonValue& owner, std::string_view key, double otherwise, double high) {
  const auto [red, green, blue] = numbers_or<3>(owner, key, {otherwise, otherwise, otherwise});
  return clamp_color({red, green, blue}, high);
}

float read_amount(const JsonValue& owner, std::string_view key, double otherwise) {
  return clamp_factor(number_or(owner, key, otherwise), largest_float);
}

}  // namespace lambent::gltf
