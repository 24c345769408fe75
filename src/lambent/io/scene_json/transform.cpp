#include "lambent/io/scene_json/transform.hpp"

#include "lambent/io/scene_json/values.hpp"
#include "lambent/io/scene_json/vocabulary.hpp"

namespace lambent::scene_json {
namespace {

// Written in rows, so that it reads as on paper. Other programs print the fourth row too.
Transform read_matrix(const JsonValue& rows) {
  if (rows.size() != 3 && rows.size() != 4) rows.fail("expected 3 or 4 rows of 4 numbers");
  const auto x = rows[0].numbers<4>();
  const auto y = rows[1].numbers<4>();
  const auto z = rows[2].numbers<4>();
  if (rows.size() == 4 && rows[3].numbers<4>() != std::array<double, 4>{0, 0, 0, 1}) {
    rows[3].fail("the fourth row must be [0, 0, 0, 1]; a translation goes in the last column");
  }
  const auto column = [&](size_t i) { return Vec3d{x[i], y[i], z[i]}; };
  return {column(0), column(1), column(2), column(3)};
}

Transform read_scaling(const JsonValue& value) {
  const std::vector<JsonValue> factors = one_or_several(value, 3);
  return Transform::scaling({factors[0].number(), factors[1].number(), factors[2].number()});
}

Transform read_transform(const JsonValue& object) {
  object.allow_only(transform_keys);
  if (const auto matrix = object.find("matrix")) {
    if (object.members().size() > 1) {
      object.fail(R"("matrix" cannot be combined with "translate", "rotate" or "scale")");
    }
    return read_matrix(*matrix);
  }
  Transform transform;
  if (const auto scale = object.find("scale")) transform = read_scaling(*scale);
  if (const auto rotate = object.find("rotate")) {
    transform = Transform::rotation_xyz(read_vector(*rotate)) * transform;
  }
  if (const auto translate = object.find("translate")) transform.origin = read_vector(*translate);
  return transform;
}

}  // namespace

Transform read_transform_of(const JsonValue& owner) {
  const auto transform = owner.find("transform");
  return transform ? read_transform(*transform) : Transform{};
}

}  // namespace lambent::scene_json
