// The input of the BVH builders: the triangles, spheres and instances of one TLAS or BLAS.
#pragma once

#include <functional>
#include <span>

#include "lambent/bake/array.hpp"
#include "lambent/base/transform.hpp"
#include "lambent/kernel/bvh/geometry.hpp"
#include "lambent/kernel/shapes/triangle.hpp"

namespace lambent::bake {

/// A list's arrays, on the host or on a GPU. Triangles are stored indexed, which takes half the
/// memory of `kernel::Primitive`s. They are numbered before all other primitives.
struct PrimitiveView {
  struct IndexedTriangle {
    uint32_t a, b, c, face;
    kernel::Traits traits;
  };
  struct Other {
    kernel::Primitive primitive;
    Bounds bounds;
  };

  kernel::ConstSpan<Vec3> points;
  kernel::ConstSpan<IndexedTriangle> triangles;
  kernel::ConstSpan<Other> others;

  LAMBENT_PORTABLE uint32_t size() const { return triangles.size + others.size; }

  LAMBENT_PORTABLE kernel::Primitive operator[](uint32_t index) const {
    if (index >= triangles.size) return others[index - triangles.size].primitive;
    const auto [a, b, c, face, traits] = triangles[index];
    return kernel::Primitive::make(
        kernel::PrimitiveTag::make(kernel::PrimitiveKind::triangle, face), points[a], points[b],
        points[c], traits);
  }

  LAMBENT_PORTABLE Bounds bounds(uint32_t index) const {
    if (index >= triangles.size) return others[index - triangles.size].bounds;
    const kernel::Primitive triangle = (*this)[index];
    return {min(triangle.a(), min(triangle.b(), triangle.c())),
            max(triangle.a(), max(triangle.b(), triangle.c()))};
  }

  /// A leaf's box is widened by this, so that a ray which ends on one face also visits every face
  /// that coincides with it. See `kernel::Traits`.
  LAMBENT_PORTABLE float tolerance(uint32_t index) const {
    return index < triangles.size ? triangles[index].traits.tolerance() : 0;
  }

  /// False for a triangle that has no area, or was dropped as a duplicate.
  LAMBENT_PORTABLE bool can_be_hit(uint32_t index) const {
    return index >= triangles.size || triangles[index].traits.bits != 0;
  }
};

class PrimitiveList {
 public:
  /// The points and triangles of one call of `add_triangles`.
  struct MeshRange {
    uint32_t first_point, point_count;
    uint32_t first_triangle, triangle_count;
  };

  /// Adds `faces`, which index `points`, after applying `transform`. Returns their bounds.
  Bounds add_triangles(std::span<const Vec3> points, const Transform& transform,
                       std::span<const kernel::Face> faces, uint32_t first_face);
  void add(const kernel::Primitive& primitive, const Bounds& bounds) {
    others_.push_back({primitive, bounds});
    bounds_.extend(bounds);
  }

  /// Adds `make(i)` for each i below `count`, and returns their bounds.
  Bounds add_each(size_t count, const std::function<PrimitiveView::Other(uint32_t)>& make);

  PrimitiveView view() const { return {view_of(points_), view_of(triangles_), view_of(others_)}; }
  uint32_t size() const { return view().size(); }
  kernel::Primitive operator[](uint32_t index) const { return view()[index]; }
  Bounds bounds(uint32_t index) const { return view().bounds(index); }
  float tolerance(uint32_t index) const { return view().tolerance(index); }
  bool can_be_hit(uint32_t index) const { return view().can_be_hit(index); }
  /// Of all primitives.
  const Bounds& bounds() const { return bounds_; }

  uint32_t triangle_count() const { return static_cast<uint32_t>(triangles_.size()); }
  uint32_t face(uint32_t triangle) const { return triangles_[triangle].face; }
  std::array<Vec3, 3> corners(uint32_t triangle) const {
    const IndexedTriangle& indices = triangles_[triangle];
    return {points_[indices.a], points_[indices.b], points_[indices.c]};
  }
  void drop(uint32_t triangle) {
    if (can_be_hit(triangle)) ++dropped_count_;
    triangles_[triangle].traits = {};
  }
  uint32_t kept_count() const { return size() - dropped_count_; }

  std::span<const MeshRange> meshes() const { return meshes_; }
  std::span<const Vec3> points(const MeshRange& mesh) const {
    return std::span(points_).subspan(mesh.first_point, mesh.point_count);
  }

 private:
  using IndexedTriangle = PrimitiveView::IndexedTriangle;

  /// Without the check of `host_view`, since the builders' innermost loops call it.
  template <class T, class Allocator>
  static kernel::ConstSpan<T> view_of(const std::vector<T, Allocator>& array) {
    return {array.data(), static_cast<uint32_t>(array.size())};
  }

  BulkArray<Vec3> points_;
  BulkArray<IndexedTriangle> triangles_;
  BulkArray<PrimitiveView::Other> others_;
  std::vector<MeshRange> meshes_;
  Bounds bounds_;
  uint32_t dropped_count_ = 0;
};

}  // namespace lambent::bake
