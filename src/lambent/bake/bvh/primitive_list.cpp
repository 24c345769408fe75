#include "lambent/bake/bvh/primitive_list.hpp"

#include "lambent/bake/array.hpp"
#include "lambent/bake/bulk_loops.hpp"
#include "lambent/bake/rounding_error.hpp"

namespace lambent::bake {

Bounds PrimitiveList::add_triangles(std::span<const Vec3> points, const Transform& transform,
                                    std::span<const kernel::Face> faces, uint32_t first_face) {
  const uint32_t first_point = next_index(points_);
  const uint32_t first = next_index(triangles_);
  append_each(points_, points.size(),
              [&](size_t i) { return to_float(transform.point(to_double(points[i]))); });
  const RoundingError rounding_error(points, transform);
  append_each(triangles_, faces.size(), [&](size_t i) {
    const auto [a, b, c] = faces[i].vertices;
    IndexedTriangle triangle{first_point + a, first_point + b, first_point + c,
                             first_face + static_cast<uint32_t>(i)};
    const Vec3 edge_1 = points_[triangle.b] - points_[triangle.a];
    const Vec3 edge_2 = points_[triangle.c] - points_[triangle.a];
    if (!kernel::has_area(edge_1, edge_2)) return triangle;

    const Vec3d area_vector = to_double(kernel::area_vector(edge_1, edge_2));
    const double twice_area = length(area_vector);
    const float tolerance =
        rounding_error.across(to_float(area_vector / twice_area), {points[a], points[b], points[c]},
                              {points_[triangle.a], points_[triangle.b], points_[triangle.c]});
    triangle.traits = kernel::Traits::make(tolerance, static_cast<float>(twice_area));
    return triangle;
  });
  meshes_.push_back(
      {first_point, next_index(points_) - first_point, first, next_index(triangles_) - first});
  const Bounds added = bounds_of_each(
      faces.size(), [&](size_t i) { return bounds(first + static_cast<uint32_t>(i)); });
  bounds_.extend(added);
  return added;
}

Bounds PrimitiveList::add_each(size_t count,
                               const std::function<PrimitiveView::Other(uint32_t)>& make) {
  const size_t first = others_.size();
  append_each(others_, count, make);
  const Bounds added = bounds_of_each(count, [&](size_t i) { return others_[first + i].bounds; });
  bounds_.extend(added);
  return added;
}

}  // namespace lambent::bake
