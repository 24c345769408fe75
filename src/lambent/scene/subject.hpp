// The part of a scene that a picture is meant to show.
#pragma once

#include <functional>
#include <span>

#include "lambent/scene/scene.hpp"

namespace lambent {

/// Takes some points in the world, each the centre of a ball of that radius.
using PointSink = std::function<void(std::span<const Vec3d> points, double radius)>;

/// Passes on the subject's vertices and spheres. These are not part of it: faces with no area,
/// materials that are wholly transparent, far specks, and grounds and backdrops that are far larger
/// than the rest. If that leaves nothing, the subject is the scene's bounding box.
void for_each_subject_point(const Scene& scene, const PointSink& take);

}  // namespace lambent
