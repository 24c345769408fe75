#pragma once

#include "lambent/kernel/materials/optics.hpp"

namespace lambent::kernel {

LAMBENT_PORTABLE Vec3 unit_or(Vec3 v, Vec3 otherwise) {
  return length_squared(v) > 1e-30f && length_squared(v) < infinity ? normalize(v) : otherwise;
}

/// Bends a shading normal just enough that the mirror direction stays above the true surface;
/// otherwise a smooth-shaded mesh has black rims. All three vectors are on the viewer's side.
/// After Keller et al. 2017, "The Iray Light Transport Simulation and Rendering System", A.3.
LAMBENT_PORTABLE Vec3 keep_reflection_above(Vec3 shading_normal, Vec3 normal, Vec3 view) {
  const Vec3 mirrored = reflect(view, shading_normal);
  const float height = dot(mirrored, normal);
  const float least_height = min(0.9f * dot(view, normal), 0.01f);
  if (height >= least_height && dot(view, shading_normal) > 0) return shading_normal;

  const Vec3 along = mirrored - normal * height;
  const float scale = std::sqrt((1 - square(least_height)) / max(length_squared(along), 1e-20f));
  const Vec3 half = view + along * scale + normal * least_height;
  return length_squared(half) > 1e-10f ? normalize(half) : normal;
}

}  // namespace lambent::kernel
