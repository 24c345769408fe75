#pragma once

#include "lambent/scene/shapes.hpp"

namespace lambent::conversion {

/// Loop's subdivision, with the vertices then moved onto the limit surface. Each level makes four
/// triangles of one. An edge that does not have exactly two is a boundary. Only positions and
/// triangles are read and given.
Mesh subdivided(Mesh mesh, uint32_t levels);

}  // namespace lambent::conversion
