#include "lambent/bake/tree/primitive_list.hpp"

#include "lambent/bake/array.hpp"
#include "lambent/bake/bulk_loops.hpp"

namespace lambent::bake {

Bounds PrimitiveList::add_triangles(std::span<const Vec3> points, const Transform& transform,
                                    std::span<const kernel::Face> faces, uint32_t first_face) {
  const uint32_t first_point = next_index(points_);
  const uint32_t first = next_index(triangles_);
  append_each(points_, points.size(),
              [&](size_t i) { return to_float(transform.point(to_double(points[i]))); });
  append_each(triangles_, faces.size(), [&](size_t i) {
    const auto [a, b, c] = faces[i].vertices;
    return IndexedTriangle{first_point + a, first_point + b, first_point + c,
                           first_face + static_cast<uint32_t>(i)};
  });
  return bounds_of_each(faces.size(),
                        [&](size_t i) { return bounds(first + static_cast<uint32_t>(i)); });
}

}  // namespace lambent::bake
