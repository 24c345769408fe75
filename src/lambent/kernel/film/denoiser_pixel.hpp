#pragma once

#include "lambent/base/color.hpp"

namespace lambent::kernel {

/// One pixel as the denoiser reads it. It then replaces `color` and `shadow`.
struct alignas(16) DenoiserPixel {
  Rgb color;
  float alpha;
  /// The guides: those of the first rough surface, behind any mirrors and glass.
  Rgb albedo;
  Vec3 normal;
  Rgb shadow;            ///< The alpha again, because a shadow on the ground is in that alone.
  bool is_black;         ///< It sees only a transparent background, or the ground.
  bool is_under_shadow;  ///< It sees only the ground, which catches shadows.

  /// The colour and the alpha after denoising.
  LAMBENT_PORTABLE Vec4 result() const {
    const Rgb light = is_black ? Rgb{} : color;
    return {light.x, light.y, light.z,
            is_under_shadow ? clamp(average(shadow), 0.0f, 1.0f) : alpha};
  }
};

}  // namespace lambent::kernel
