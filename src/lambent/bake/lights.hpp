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

/// `LightPicking::automatic` takes the tree past this many lamps: spheres, points, and patches of
/// triangles. With fewer, walking it costs more than it saves. It also takes it if the power is
/// spread as over more than this many equal triangles.
inline constexpr size_t most_lamps_without_tree = 64;

/// The geometry must have been through `tag_primitives`.
Lights bake_lights(const Scene& scene, std::span<const Material> materials,
                   const Geometry& geometry, const Environment& environment);

}  // namespace lambent::bake
