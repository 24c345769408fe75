// The connected components of a scene's shapes. An OBJ or PLY file may have everything in one mesh.
#pragma once

#include <map>

#include "lambent/scene/extent.hpp"

namespace lambent {

/// The faces of one instance that are joined by vertices in the same place, or one sphere, or
/// one cloud of points.
struct Island {
  WorldBounds bounds;
  double area = 0;
  uint64_t faces = 0;
  size_t placement = 0;  ///< Which of the visible instances it belongs to.
  const Sphere* sphere = nullptr;
  const Instance* cloud = nullptr;

  bool has_triangles() const { return sphere == nullptr && cloud == nullptr; }
};

using Corners = std::array<Vec3d, 3>;
/// Some of the islands, in the order of `Islands::all`.
using Selection = std::vector<const Island*>;

/// Splits a scene into islands, leaving out degenerate faces and invisible materials. The scene
/// must outlive it.
class Islands {
 public:
  explicit Islands(const Scene& scene);
  Islands(const Islands&) = delete;
  Islands& operator=(const Islands&) = delete;

  Selection all() const;

  /// Calls `visit(triangle, corners)` with corners in the world, and `finish()` after each
  /// instance.
  template <class Visit, class Finish>
  void for_each_face(const Selection& selection, const Visit& visit, const Finish& finish) const {
    std::vector<bool> is_selected(islands_.size());
    for (const Island* island : selection) is_selected[index_of(island)] = true;
    size_t done = placements_.size();
    for (const Island* island : selection) {
      if (!island->has_triangles() || island->placement == done) continue;
      done = island->placement;
      const Placement& placement = placements_[done];
      for (const Triangle& triangle : placement.mesh->triangles) {
        if (!is_selected[placement.island_of(triangle)]) continue;
        const Corners corners = placement.corners_of(triangle);
        if (has_visible_area(corners)) visit(triangle, corners);
      }
      finish();
    }
  }

  /// Calls `visit(corners)`.
  template <class Visit>
  void for_each_face(const Selection& selection, const Visit& visit) const {
    for_each_face(
        selection, [&](const Triangle& /*indices*/, const Corners& corners) { visit(corners); },
        [] {});
  }

 private:
  struct Labels {
    std::vector<uint32_t> of_vertex;
    uint32_t count = 0;
  };
  struct Placement {
    const Mesh* mesh;
    const Transform* transform;
    const Labels* labels;  ///< Null if the whole instance counts as one island.
    size_t first_island;

    size_t island_of(const Triangle& triangle) const {
      return first_island + (labels != nullptr ? labels->of_vertex[triangle[0]] : 0);
    }
    Corners corners_of(const Triangle& triangle) const {
      const auto at = [&](uint32_t i) { return transform->point(to_double(mesh->positions[i])); };
      return {at(triangle[0]), at(triangle[1]), at(triangle[2])};
    }
  };

  static Labels label(const Mesh& mesh);
  void add(const Mesh& mesh, const Transform& transform, const Labels* labels);
  size_t index_of(const Island* island) const {
    return static_cast<size_t>(island - islands_.data());
  }

  std::map<uint32_t, Labels> labels_;  ///< By mesh.
  std::map<uint32_t, Mesh> boxes_;     ///< By mesh: stand-ins for meshes past the face limit.
  std::vector<Placement> placements_;
  std::vector<Island> islands_;
};

}  // namespace lambent
