#include "lambent/io/scene_json/values.hpp"

#include <fmt/core.h>

namespace lambent::scene_json {

double read_positive(const JsonValue& value) {
  const double number = value.number();
  if (static_cast<float>(number) <= 0) {
    value.fail(fmt::format("expected a number above 0, found {}", number));
  }
  return number;
}

Vec2 read_pair(const JsonValue& value) {
  const auto [x, y] = value.numbers<2>();
  return {static_cast<float>(x), static_cast<float>(y)};
}

Vec3d read_vector(const JsonValue& value) {
  const auto [x, y, z] = value.numbers<3>();
  return {x, y, z};
}

Vec3d read_direction(const JsonValue& value) {
  const Vec3d direction = read_vector(value);
  if (length(direction) == 0) value.fail("a direction cannot be zero");
  return direction;
}

bool are_parallel(Vec3d a, Vec3d b) {
  return length(cross(a, b)) <= unit_roundoff * length(a) * length(b);
}

Rgb read_color(const JsonValue& value, double high) {
  const std::vector<JsonValue> channels = one_or_several(value, 3);
  return to_float(
      {channels[0].number(0, high), channels[1].number(0, high), channels[2].number(0, high)});
}

Rgb strengthened(Rgb amount, const JsonValue& strength, std::string_view what) {
  const Rgb product = amount * static_cast<float>(strength.number(0, infinity));
  if (!is_finite(product)) strength.fail(fmt::format("makes the {} too large for a float", what));
  return product;
}

std::vector<JsonValue> one_or_several(const JsonValue& value, size_t count) {
  std::vector<JsonValue> values = value.is_array() ? value.elements() : std::vector(count, value);
  if (values.size() != count) {
    value.fail(fmt::format("expected one value or an array of {}, found an array of {}", count,
                           values.size()));
  }
  return values;
}

}  // namespace lambent::scene_json
