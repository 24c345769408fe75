// Point, spot and distant lights, which have no geometry in the BVH.
#pragma once

#include "lambent/kernel/lights/light_sample.hpp"
#include "lambent/kernel/sampling/frame.hpp"
#include "lambent/kernel/sampling/mappings.hpp"

namespace lambent::kernel {

/// A point or spot light.
struct alignas(16) PointLight {
  Vec3 position;
  float probability;  ///< The chance of picking it by power.
  Rgb intensity;
  /// KHR_lights_punctual's falloff is the square of cosine * scale + offset, clamped.
  float falloff_scale = 0;
  Vec3 axis{0, 0, 1};
  float falloff_offset = 1;
  float range = infinity;  ///< As in that extension, the light fades by 1 - (distance / range)^4.

  LAMBENT_PORTABLE LightSample sample(Vec3 from) const {
    const float distance = length(position - from);
    if (!(distance > 0)) return {};
    const Vec3 direction = (position - from) / distance;
    const float falloff = clamp(falloff_offset - dot(direction, axis) * falloff_scale, 0.0f, 1.0f);
    const float fade = max(1 - square(square(distance / range)), 0.0f);
    return {direction, intensity * (fade * square(falloff / distance)), 1,
            distance,  short_of(position, direction, distance),         true};
  }
};

/// A disc in the sky, or with no size a single direction.
struct alignas(16) DistantLight {
  Vec3 axis;  ///< The direction towards the light.
  float cap_height;
  Rgb irradiance;
  float probability;  ///< The chance of picking it among all lights.

  LAMBENT_PORTABLE bool is_delta() const { return cap_height == 0; }
  LAMBENT_PORTABLE bool covers(Vec3 direction) const {
    return length_squared(direction - axis) < 2 * cap_height;
  }
  LAMBENT_PORTABLE Rgb radiance() const {
    return irradiance / (pi * cap_height * (2 - cap_height));
  }
  LAMBENT_PORTABLE float pdf() const { return probability * cap_pdf(cap_height); }

  LAMBENT_PORTABLE LightSample sample(Vec2 u) const {
    if (is_delta()) return {axis, irradiance, probability, infinity, {}, true};
    return {Frame::around(axis).to_world(sample_cap(u, cap_height)), radiance(), pdf()};
  }
};

}  // namespace lambent::kernel
