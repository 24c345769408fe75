#include "lambent/scene/shapes.hpp"

namespace lambent {

Bounds Mesh::bounds() const {
  Bounds box;
  for (const Triangle& triangle : triangles) {
    for (const uint32_t vertex : triangle) box.extend(positions[vertex]);
  }
  return box;
}

Mesh make_quad(Vec3 edge_u, Vec3 edge_v, uint32_t material) {
  return {.positions = {{0, 0, 0}, edge_u, edge_u + edge_v, edge_v},
          .uvs = {{0, 1}, {1, 1}, {1, 0}, {0, 0}},
          .triangles = {{0, 1, 2}, {0, 2, 3}},
          .material = material};
}

}  // namespace lambent
