// How texture coordinates find a texel: shared by the scene description and the kernel.
#pragma once

#include "lambent/base/vector.hpp"

namespace lambent {

enum class Wrap : uint8_t { repeat, clamp, mirror };
enum class TextureFilter : uint8_t { linear, nearest };
enum class Channel : uint8_t { red, green, blue, alpha };

/// An affine map of texture coordinates, given by its columns.
struct UvTransform {
  Vec2 u_axis{1, 0};
  Vec2 v_axis{0, 1};
  Vec2 offset{0, 0};

  LAMBENT_PORTABLE Vec2 operator()(Vec2 uv) const { return u_axis * uv.x + v_axis * uv.y + offset; }
  friend constexpr bool operator==(const UvTransform&, const UvTransform&) = default;
};

}  // namespace lambent
