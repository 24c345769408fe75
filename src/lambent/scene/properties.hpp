// The values of a scene's parts that can be edited by name. Each is declared here once, for scene
// files and for panels.
#pragma once

#include <span>
#include <variant>

#include "lambent/scene/scene.hpp"

namespace lambent {

/// A flag, a number, a colour or vector, or the name of a choice.
using PropertyValue = std::variant<bool, double, Vec3d, std::string>;

/// One field of a part, which must outlive it.
struct Property {
  enum class Kind : uint8_t { flag, number, color, light, position, direction, vector, choice };

  std::string_view name;
  std::string_view group;
  Kind kind;
  /// An optional number is a limit, and has the value 0 when there is none.
  std::variant<bool*, float*, std::optional<float>*, Rgb*, Vec3d*, AlphaMode*, Surface*> field;
  Range<double> range{-infinity, infinity};  ///< Of a number, or of each component.
  std::optional<Range<double>> usual;        ///< For a slider, if `range` is too wide for one.
  std::span<const std::string_view> choices;
  bool textured = false;  ///< If so, the value is that where the texture is white.

  PropertyValue get() const;
  /// The value must be of this kind, and in range.
  void set(const PropertyValue& value) const;
};

/// A change to where an object is: scaled, then turned, both about its middle, then shifted.
struct Move {
  Vec3d translate{0, 0, 0};
  Vec3d rotate{0, 0, 0};
  Vec3d scale{1, 1, 1};

  Transform about(Vec3d middle) const;
};

/// The first is the type, and setting that changes which others there are.
std::vector<Property> properties_of(Material& material);
std::vector<Property> properties_of(PointLight& light);
std::vector<Property> properties_of(DistantLight& light);
std::vector<Property> properties_of(Sphere& sphere);
std::vector<Property> properties_of(Move& move);

/// The double with the fewest digits that rounds to `value`: 0.2, and not 0.20000000298.
double as_typed(float value);
Vec3d as_typed(Vec3 value);

}  // namespace lambent
