// Spheres around the parts of a scene that photons and seeds of caustics are aimed at.
#pragma once

#include "lambent/bake/geometry.hpp"
#include "lambent/kernel/lights/ball.hpp"

namespace lambent::bake {

/// With more casters than this, neighbours share a ball.
inline constexpr size_t most_caster_balls = 16;

/// Balls that between them hold all shapes for which `casts_caustics` is true.
Array<kernel::Ball> balls_around_casters(const Scene& scene, std::span<const Material> materials,
                                         WorldOrigin origin);

/// Around most of the faces, and so without a ground that is far larger than the rest.
WorldBounds bounds_of_detail(const Scene& scene);

kernel::Ball ball_around(const WorldBounds& bounds, WorldOrigin origin);

}  // namespace lambent::bake
