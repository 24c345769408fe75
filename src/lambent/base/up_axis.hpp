// Lambent's world has +Y up, as glTF's does. Blender's and most data sets' have +Z up.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "lambent/base/transform.hpp"

namespace lambent {

enum class UpAxis : uint8_t { y, z };
inline constexpr std::array<std::string_view, 2> up_axis_names{"y", "z"};

inline std::string name_of(UpAxis up) {
  return std::string(up_axis_names.at(static_cast<size_t>(up)));
}

/// A point or a direction of Lambent's world, in the world that has that axis up.
template <class T>
LAMBENT_PORTABLE Vector3<T> to_world_with(UpAxis up, Vector3<T> v) {
  return up == UpAxis::z ? Vector3<T>{v.x, 0 - v.z, v.y} : v;  // Unlike -z, it is never -0.
}

inline WorldBounds to_world_with(UpAxis up, const WorldBounds& box) {
  if (box.empty()) return box;
  const Vec3d a = to_world_with(up, box.low);
  const Vec3d b = to_world_with(up, box.high);
  return {min(a, b), max(a, b)};
}

/// For a transform whose results are in Lambent's world.
inline Transform to_world_with(UpAxis up, const Transform& placing) {
  return {to_world_with(up, placing.x_axis), to_world_with(up, placing.y_axis),
          to_world_with(up, placing.z_axis), to_world_with(up, placing.origin)};
}

/// The inverse, for a point or a direction.
inline Vec3d from_world_with(UpAxis up, Vec3d v) {
  return up == UpAxis::z ? Vec3d{v.x, v.z, 0 - v.y} : v;
}

}  // namespace lambent
