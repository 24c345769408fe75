// Emissive shapes to a list of lights, and the odds of picking each.
#pragma once

#include "lambent/bake/environment.hpp"
#include "lambent/bake/geometry.hpp"
#include "lambent/kernel/lights/lights.hpp"

namespace lambent::bake {

struct Lights {
  kernel::LightArrays<Array> arrays;
  kernel::Features features = 0;
};

/// Objects whose faces would go past this many lights still shine, but get no shadow rays.
inline constexpr size_t light_limit = 1 << 22;

Lights bake_lights(const Scene& scene, std::span<const Material> materials,
                   const Geometry& geometry, const Environment& environment);

}  // namespace lambent::bake
