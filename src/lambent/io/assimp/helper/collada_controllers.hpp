// COLLADA's skins and morphs. Assimp 5.2 fails on any file that has a morph, so we read morphs
// ourselves, and give it a file in which their targets are plain meshes.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "lambent/scene/animation.hpp"

namespace lambent::assimp {

struct ColladaTarget {
  std::string node;  ///< Added to the scene, so that Assimp reads the target. It is not drawn.
  double weight = 0;
  Track track;  ///< Has no keys unless the weight is animated.
  bool is_relative = false;
};

/// By the id of the geometry that they deform.
using ColladaTargets = std::map<std::string, std::vector<ColladaTarget>, std::less<>>;

struct PlainCollada {
  std::string text;  ///< Empty if the file has no controllers, or is not XML.
  ColladaTargets targets;
};

PlainCollada with_plain_controllers(std::string_view text);

}  // namespace lambent::assimp
