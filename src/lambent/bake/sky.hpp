#pragma once

#include "lambent/scene/environment.hpp"
#include "lambent/scene/lights.hpp"

namespace lambent::bake {

struct Daylight {
  Image sky;  ///< An environment map, without the sun's disc.
  DistantLight sun;
};

Daylight paint_sky(const Sky& sky);

}  // namespace lambent::bake
