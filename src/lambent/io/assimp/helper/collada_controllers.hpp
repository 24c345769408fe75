// COLLADA's skins and morphs. Assimp 5.2 fails on any file that has a morph, so we read morphs
// ourselves, and give it a file in which their targets are plain meshes.
#pragma once

#include <map>
#include <pugixml.hpp>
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

/// Takes the morphs out of the document, and names each skin's joints by their ids.
ColladaTargets make_controllers_plain(pugi::xml_node root);

std::vector<pugi::xml_node> select(pugi::xml_node from, const char* xpath);
inline std::string url_of(pugi::xml_node node) {
  return std::string("#") + node.attribute("id").value();
}

}  // namespace lambent::assimp
