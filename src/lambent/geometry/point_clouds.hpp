// Choosing the size of the spheres that a cloud of points is drawn with.
#pragma once

#include <optional>

#include "lambent/scene/scene.hpp"

namespace lambent {

/// A diameter at which spheres about the points nearly close the surface that they sample. A few
/// points that lie far apart get small spheres all the same. There must be at least one.
float diameter_from_spacing(std::vector<Vec3> points);

/// Gives each mesh that has no triangles a `point_radius`, such that its spheres have this diameter
/// in the world. By default it is chosen for all of them together, since files cut a cloud into
/// interleaved pieces.
void size_points(Scene& scene, std::optional<double> diameter);

}  // namespace lambent
