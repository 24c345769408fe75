#include "lambent/io/scene_json/lights.hpp"

#include "lambent/io/scene_json/values.hpp"
#include "lambent/io/scene_json/vocabulary.hpp"

namespace lambent::scene_json {
namespace {

constexpr float real_sun_diameter = 0.53f;

std::string read_name_of(const JsonValue& light) {
  const auto name = light.find("name");
  return name ? name->string() : "";
}

Rgb read_amount_of(const JsonValue& light, std::string_view key) {
  const auto value = light.find(key);
  const Rgb amount = value ? read_color(*value, infinity) : Rgb::all(1);
  const auto strength = light.find("strength");
  return strength ? strengthened(amount, *strength, key) : amount;
}

Spot read_cone_of(const JsonValue& light) {
  Spot spot{.direction = read_direction(light.at("direction"))};
  if (const auto outer = light.find("outer_angle")) {
    spot.outer_angle = static_cast<float>(read_positive(*outer));
    if (spot.outer_angle > 90) outer->fail("must be at most 90 degrees from the axis");
  }
  if (const auto inner = light.find("inner_angle")) {
    spot.inner_angle = static_cast<float>(inner->number(0, 90));
    if (spot.inner_angle > spot.outer_angle) inner->fail(R"(must not exceed "outer_angle")");
  }
  return spot;
}

float read_diameter_of(const JsonValue& sun) {
  const auto value = sun.find("diameter");
  if (!value) return real_sun_diameter;
  const auto diameter = static_cast<float>(read_positive(*value));
  if (diameter >= 180) value->fail("the diameter must be less than 180 degrees");
  return diameter;
}

PointLight read_point(const JsonValue& light, std::optional<Spot> spot) {
  PointLight point{read_name_of(light), read_vector(light.at("position")),
                   read_amount_of(light, "intensity"), spot};
  if (const auto range = light.find("range"))
    point.range = static_cast<float>(read_positive(*range));
  return point;
}

DistantLight read_distant(const JsonValue& light, float diameter) {
  return {read_name_of(light), read_direction(light.at("direction")),
          read_amount_of(light, "irradiance"), diameter};
}

}  // namespace

void add_light(const JsonValue& object, Scene& scene) {
  switch (read_enum<LightType>(object.at("type"), "light type", light_types)) {
    case LightType::point:
      object.allow_only(point_keys);
      scene.point_lights.push_back(read_point(object, std::nullopt));
      break;
    case LightType::spot:
      object.allow_only(spot_keys);
      scene.point_lights.push_back(read_point(object, read_cone_of(object)));
      break;
    case LightType::directional:
      object.allow_only(directional_keys);
      scene.distant_lights.push_back(read_distant(object, 0));
      break;
    case LightType::sun:
      object.allow_only(sun_keys);
      scene.distant_lights.push_back(read_distant(object, read_diameter_of(object)));
      break;
  }
}

}  // namespace lambent::scene_json
