#pragma once

#include "lambent/base/color.hpp"

namespace lambent::kernel {

/// Light that arrives at a point from one direction, unless something is in the way.
struct LightSample {
  Vec3 direction{};  ///< Towards the light, of unit length.
  Rgb radiance{};
  float pdf = 0;  ///< Per solid angle; zero if there is no sample.
  float distance = infinity;
  /// For a finite distance, where the shadow ray ends: clear of the light's own surface.
  Vec3 target{};
  /// No other ray can find it. Then `radiance` is an irradiance, and `pdf` a probability.
  bool is_delta = false;
};

}  // namespace lambent::kernel
