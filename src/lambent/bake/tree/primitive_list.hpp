// What a tree is built over.
#pragma once

#include <span>

#include "lambent/bake/bulk_array.hpp"
#include "lambent/base/transform.hpp"
#include "lambent/kernel/geometry/geometry.hpp"
#include "lambent/kernel/geometry/triangle.hpp"

namespace lambent::bake {

/// Triangles share their points here, which takes half the memory of whole primitives. They are
/// numbered first.
class PrimitiveList {
 public:
  /// The faces' vertices count among `points`, which are moved by `transform`. Returns the bounds
  /// of the triangles.
  Bounds add_triangles(std::span<const Vec3> points, const Transform& transform,
                       std::span<const kernel::Face> faces, uint32_t first_face);
  void add(const kernel::Primitive& primitive, const Bounds& bounds) {
    others_.push_back({primitive, bounds});
  }

  uint32_t size() const { return static_cast<uint32_t>(triangles_.size() + others_.size()); }

  kernel::Primitive operator[](uint32_t index) const {
    if (index >= triangles_.size()) return others_[index - triangles_.size()].primitive;
    const auto [a, b, c, face] = triangles_[index];
    return kernel::Primitive::make(
        kernel::PrimitiveTag::make(kernel::PrimitiveKind::triangle, face), points_[a], points_[b],
        points_[c]);
  }

  Bounds bounds(uint32_t index) const {
    if (index >= triangles_.size()) return others_[index - triangles_.size()].bounds;
    const auto [a, b, c, face] = triangles_[index];
    return {min(points_[a], min(points_[b], points_[c])),
            max(points_[a], max(points_[b], points_[c]))};
  }

  /// A triangle with no area cannot.
  bool can_be_hit(uint32_t index) const {
    if (index >= triangles_.size()) return true;
    const auto [a, b, c, face] = triangles_[index];
    return kernel::has_area(points_[b] - points_[a], points_[c] - points_[a]);
  }

 private:
  struct IndexedTriangle {
    uint32_t a, b, c, face;
  };
  struct Other {
    kernel::Primitive primitive;
    Bounds bounds;
  };

  BulkArray<Vec3> points_;
  BulkArray<IndexedTriangle> triangles_;
  std::vector<Other> others_;
};

}  // namespace lambent::bake
