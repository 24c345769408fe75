// Restates a COLLADA file in the forms that Assimp reads rightly.
#pragma once

#include <set>

#include "lambent/io/assimp/helper/collada_controllers.hpp"

namespace lambent::assimp {

struct PlainCollada {
  std::string text;
  ColladaTargets targets;
  std::set<std::string> warnings;
};

/// Throws InputError if it is not XML.
PlainCollada make_plain(std::string_view text);

}  // namespace lambent::assimp
