#pragma once

#include "lambent/bake/geometry.hpp"
#include "lambent/bake/materials.hpp"

namespace lambent::bake {

/// Adds the volumes' grids, and their phase functions as further materials.
void add_volumes(std::span<const GridVolume> volumes, WorldOrigin origin, Materials& materials);

}  // namespace lambent::bake
