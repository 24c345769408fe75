// Finds how a scene moves, by comparing it with its poses at other times. So every format that can
// be posed gets motion blur and flow, and its reader knows nothing of them.
#pragma once

#include <functional>

#include "lambent/base/error.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent {

/// The same scene, so many frames later.
using PoseSource = std::function<Scene(double frames)>;

/// Gives the instances, meshes and cameras that move their Motion. The shutter is open for that
/// share of a frame, half before the scene's own time and half after. Keys are added until the
/// chords between them stay within about 0.05% of each part's size from its path, or there are 65.
/// A part that a pose lacks is taken to stand still there, with a warning.
void add_motion(Scene& scene, double shutter, bool with_neighbours, const PoseSource& pose_at,
                const WarningSink& warn);

}  // namespace lambent
