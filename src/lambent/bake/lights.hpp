// Bakes emissive shapes and punctual lights into the lists that next-event estimation (NEE)
// samples.
#pragma once

#include "lambent/bake/environment.hpp"
#include "lambent/bake/geometry.hpp"
#include "lambent/kernel/lights/lights.hpp"

namespace lambent::bake {

struct Lights {
  kernel::LightArrays<Array> arrays;
  kernel::Features features = 0;
  bool has_light = false;  ///< Whether photons have anywhere to start.
  Bounds detail{};         ///< See `bounds_of_detail`.
};

/// Emitters beyond this many lights are found only by BSDF sampling, and not by NEE.
inline constexpr size_t light_limit = 1 << 22;

/// `LightPicking::automatic` uses the light tree above this many lamps (spheres, point lights and
/// connected parts of meshes), or if power is spread as evenly as over this many triangles. With
/// fewer, traversal costs more than it saves.
inline constexpr size_t most_lamps_without_tree = 64;

/// Each with a probability of 1.
kernel::PointLight bake_light(const PointLight& point, WorldOrigin origin);
kernel::DistantLight bake_light(const DistantLight& light);

/// The geometry must have been through `tag_primitives`.
Lights bake_lights(const Scene& scene, std::span<const Material> materials,
                   const Geometry& geometry, const Environment& environment);

}  // namespace lambent::bake
