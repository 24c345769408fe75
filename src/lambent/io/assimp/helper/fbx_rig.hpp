// Assimp gives FBX's meshes and materials, but loses much of what places them: the slopes of keys,
// the start of a take, the weights of in-between shapes, bind matrices below the second level, and
// focal lengths. So all that is taken from the file's own objects.
#pragma once

#include "lambent/io/assimp/helper/fbx_document.hpp"
#include "lambent/io/assimp/helper/rig.hpp"

namespace lambent::assimp {

/// Assimp must have made one node for each model. Both must outlive the rig.
std::unique_ptr<Rig> make_fbx_rig(const aiScene& scene, const fbx::Document& document,
                                  const Choices& choices, bool is_from_blender);

}  // namespace lambent::assimp
