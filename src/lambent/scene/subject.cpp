#include "lambent/scene/subject.hpp"

#include <algorithm>

#include "lambent/scene/extent.hpp"

namespace lambent {
namespace {

/// After this many faces, the remaining instances count as their boxes.
constexpr uint64_t most_subject_faces = 1 << 25;
/// How much wider than the rest of the scene a plane must be to be its ground.
constexpr double least_ground_ratio = 4;

bool can_be_seen(const Material& material) {
  const float least = material.alpha_mode == AlphaMode::mask ? material.alpha_cutoff : 1e-3f;
  return material.alpha_mode == AlphaMode::opaque || material.opacity.peak() >= least;
}

/// Two tetrahedra, which between them have all of the box's corners.
Mesh mesh_on_corners(const Bounds& box) {
  Mesh mesh{.triangles = {{0, 3, 5}, {0, 3, 6}, {0, 5, 6}, {1, 2, 4}, {1, 2, 7}, {1, 4, 7}}};
  for (int i = 0; i < 8; ++i) mesh.positions.push_back(box.corner(i));
  return mesh;
}

using Corners = std::array<Vec3d, 3>;

/// The faces of one instance that have an area, in the world.
struct PlacedFaces {
  std::span<const Triangle> triangles;
  std::span<const Vec3d> positions;

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const Triangle& triangle : triangles) {
      const Corners corners{positions[triangle[0]], positions[triangle[1]], positions[triangle[2]]};
      if (has_visible_area(corners)) visit(triangle, corners);
    }
  }
};

template <class Visit>
void for_each_visible_instance(const Scene& scene, const Visit& visit) {
  std::vector<std::optional<Mesh>> boxes(scene.meshes.size());
  std::vector<Vec3d> positions;
  uint64_t faces = 0;
  for (const Instance& instance : scene.instances) {
    const Mesh* mesh = &scene.meshes[instance.mesh];
    if (mesh->triangles.empty() || !can_be_seen(scene.materials[mesh->material])) continue;
    if (faces > most_subject_faces) {
      std::optional<Mesh>& box = boxes[instance.mesh];
      if (!box) box = mesh_on_corners(mesh->bounds());
      mesh = &*box;
    }
    faces += mesh->triangles.size();
    positions.resize(mesh->positions.size());
    std::ranges::transform(mesh->positions, positions.begin(),
                           [&](Vec3 point) { return instance.transform.point(to_double(point)); });
    visit(PlacedFaces{mesh->triangles, positions});
  }
}

template <class Visit>
void for_each_visible_face(const Scene& scene, const Visit& visit) {
  for_each_visible_instance(scene, [&](const PlacedFaces& faces) {
    faces.for_each([&](const Triangle& /*indices*/, const Corners& corners) { visit(corners); });
  });
}

double top_of(const Corners& face) { return max(face[0].y, max(face[1].y, face[2].y)); }
double bottom_of(const Corners& face) { return min(face[0].y, min(face[1].y, face[2].y)); }

/// The height of the highest vertex on any of the four upright sides of the bounds.
double height_at_rim(const Scene& scene, const WorldBounds& bounds) {
  const Vec3d inner = bounds.size() * 0.499;
  double height = -infinity;
  for_each_visible_face(scene, [&](const Corners& face) {
    for (const Vec3d corner : face) {
      const Vec3d offset = abs(corner - bounds.centre());
      if (offset.x >= inner.x || offset.z >= inner.z) height = max(height, corner.y);
    }
  });
  return height;
}

/// A height just above the ground, if there is one. It goes by faces and not by objects, since an
/// OBJ or PLY file may have all in one mesh. A ground may be a slab, a disc, or many tiles.
std::optional<double> find_ground(const Scene& scene) {
  const WorldBounds bounds = tight_bounds(scene);
  const Vec3d size = bounds.size();
  const double width = min(size.x, size.z);
  if (bounds.empty() || size.y >= width) return std::nullopt;

  // Only the ground reaches the rim. Turning a Z-up file upright tilts it by a rounding error.
  const double level = height_at_rim(scene, bounds);
  const double rounding = 2e-6 * (max(size.x, size.z) + std::abs(level));
  WorldBounds rest;
  double level_area = 0;
  for_each_visible_face(scene, [&](const Corners& face) {
    if (top_of(face) > level + rounding) {
      for (const Vec3d corner : face) rest.extend(corner);
    } else if (bottom_of(face) >= level - rounding) {
      level_area += length(cross(face[1] - face[0], face[2] - face[0])) / 2;
    }
  });
  for (const Sphere& sphere : scene.spheres) rest.extend(sphere.bounds());
  if (rest.empty()) return std::nullopt;

  const double rise = rest.high.y - level;
  const bool is_a_plane = level_area >= size.x * size.z / 4;
  const bool is_far_larger = width >= least_ground_ratio * max_component(rest.size());
  // A label on a card, or a lens on a telephone, does not stand on a ground.
  const bool is_a_detail =
      rise < max_component(rest.size()) / 50 || level - bounds.low.y > 2 * rise;
  if (!is_a_plane || !is_far_larger || is_a_detail) return std::nullopt;
  return level + rounding;
}

}  // namespace

void for_each_subject_point(const Scene& scene, const PointSink& take) {
  const double ground = find_ground(scene).value_or(-infinity);
  bool is_empty = scene.spheres.empty();
  std::vector<bool> is_taken;
  std::vector<Vec3d> points;
  for_each_visible_instance(scene, [&](const PlacedFaces& faces) {
    is_taken.assign(faces.positions.size(), false);
    points.clear();
    faces.for_each([&](const Triangle& indices, const Corners& corners) {
      if (top_of(corners) <= ground) return;
      for (const uint32_t index : indices) {
        if (is_taken[index]) continue;
        is_taken[index] = true;
        // The ground hides what is sunk into it.
        const Vec3d point = faces.positions[index];
        points.push_back({point.x, max(point.y, ground), point.z});
      }
    });
    is_empty &= points.empty();
    take(points, 0);
  });
  for (const Sphere& sphere : scene.spheres) take({&sphere.centre, 1}, sphere.radius);
  if (!is_empty) return;

  const WorldBounds bounds = scene.bounds();
  for (int i = 0; i < 8 && !bounds.empty(); ++i) take(std::array{bounds.corner(i)}, 0);
}

}  // namespace lambent
