// How the older formats of meshes differ from Scene.
#pragma once

#include <algorithm>
#include <span>

#include "lambent/base/color.hpp"

namespace lambent {

/// In these files v runs up a picture, and in a Scene it runs down.
inline Vec2 from_upward_uv(Vec2 uv) { return {uv.x, 1 - uv.y}; }

/// Stands for the colour of a vertex that has none, until the scale of the others is known.
inline constexpr Vec4 uncolored{-1, -1, -1, 0};

/// Guesses whether colours run to 1 or to 255. Resampling can overshoot 1, but not by much.
inline float full_scale_of(std::span<const Vec4> colors) {
  for (const Vec4& color : colors) {
    if (max_component(color.xyz()) > 2) return 255;
  }
  return 1;
}

/// Scanners take vertex colours from photographs, so they are sRGB. The result is opaque, and
/// white where it was `uncolored`.
inline void decode_vertex_colors(std::span<Vec4> colors, float full_scale) {
  const auto decode = [&](float code) {
    return srgb_to_linear(clamp(code / full_scale, 0.f, 1.f));
  };
  for (Vec4& color : colors) {
    if (color == uncolored) color = {full_scale, full_scale, full_scale, 1};
    color = {decode(color.x), decode(color.y), decode(color.z), 1};
  }
}

/// MeshLab writes both kinds of colour, and fills the unused kind with one constant.
inline bool prefers_face_colors(std::span<const Vec4> of_vertices, std::span<const Vec4> of_faces) {
  const auto varies = [](std::span<const Vec4> colors) {
    return std::ranges::adjacent_find(colors, std::not_equal_to{}) != colors.end();
  };
  return !of_faces.empty() && (of_vertices.empty() || (!varies(of_vertices) && varies(of_faces)));
}

}  // namespace lambent
