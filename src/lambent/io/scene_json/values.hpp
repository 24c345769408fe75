// The small values that all parts of a scene file are made of.
#pragma once

#include "lambent/base/color.hpp"
#include "lambent/io/json/json_value.hpp"

namespace lambent::scene_json {

/// Large enough to stay above zero as a float.
double read_positive(const JsonValue& value);

Vec2 read_pair(const JsonValue& value);
Vec3d read_vector(const JsonValue& value);
/// Of any length but zero.
Vec3d read_direction(const JsonValue& value);

/// Whether they span no plane, to within rounding. Zero is parallel to everything.
bool are_parallel(Vec3d a, Vec3d b);

/// One number, which stands for grey, or three; each from 0 to `high`.
Rgb read_color(const JsonValue& value, double high);

/// `amount` times the number `strength`. Fails if that makes `what` too large for a float.
Rgb strengthened(Rgb amount, const JsonValue& strength, std::string_view what);

/// The `count` elements of an array, or that many copies of a value that stands alone.
std::vector<JsonValue> one_or_several(const JsonValue& value, size_t count);

/// `names` lists the enumerators in order.
template <class Enum>
Enum read_enum(const JsonValue& value, std::string_view what,
               std::span<const std::string_view> names) {
  return static_cast<Enum>(value.choice(what, names));
}

}  // namespace lambent::scene_json
