#pragma once

#include "lambent/io/assimp/helper/materials.hpp"
#include "lambent/io/assimp/helper/rig.hpp"

namespace lambent::assimp {

/// Adds the pose's meshes, deformed as it has them, and their materials, its cameras and its
/// lights.
void write_pose(const Pose& pose, const Source& source, Reply& reply);

}  // namespace lambent::assimp
