#include "lambent/scene/islands.hpp"

#include <bit>
#include <numbers>

namespace lambent {
namespace {

/// After this many faces, the remaining instances count as their boxes.
constexpr uint64_t most_island_faces = 1 << 25;
/// An instance that would bring their number above this is not taken apart.
constexpr size_t most_islands = 1 << 20;
constexpr uint32_t no_vertex = UINT32_MAX;

/// Two tetrahedra, which between them have all of the box's corners.
Mesh mesh_on_corners(const Bounds& box) {
  Mesh mesh{.triangles = {{0, 3, 5}, {0, 3, 6}, {0, 5, 6}, {1, 2, 4}, {1, 2, 7}, {1, 4, 7}}};
  for (int i = 0; i < 8; ++i) mesh.positions.push_back(box.corner(i));
  return mesh;
}

Island island_of_cloud(const Instance& cloud, const Mesh& mesh) {
  const Bounds box = mesh.bounds();
  const double radius = placed_point_radius(mesh, cloud.transform);
  return {.bounds = cloud.transform.bounds({to_double(box.low), to_double(box.high)}),
          .area = std::numbers::pi * square(radius) * static_cast<double>(mesh.point_count()),
          .faces = mesh.point_count(),
          .cloud = &cloud};
}

/// For each vertex, the index of the first vertex at the same position.
std::vector<uint32_t> welded_vertices(const Mesh& mesh) {
  std::vector<uint32_t> table(std::bit_ceil(2 * mesh.positions.size()), no_vertex);
  std::vector<uint32_t> first(mesh.positions.size());
  for (uint32_t i = 0; i < first.size(); ++i) {
    const Vec3 point = mesh.positions[i];
    uint64_t key = 0;
    for (const float coordinate : {point.x, point.y, point.z}) {
      key =
          (key + (coordinate == 0 ? 0 : std::bit_cast<uint32_t>(coordinate))) * 0x9e3779b97f4a7c15;
      key ^= key >> 32;
    }
    size_t slot = key & (table.size() - 1);
    while (table[slot] != no_vertex && mesh.positions[table[slot]] != point) {
      slot = (slot + 1) & (table.size() - 1);
    }
    if (table[slot] == no_vertex) table[slot] = i;
    first[i] = table[slot];
  }
  return first;
}

}  // namespace

// A union-find in which a vertex's parent never comes after it.
Islands::Labels Islands::label(const Mesh& mesh) {
  std::vector<uint32_t> parent = welded_vertices(mesh);
  const auto root = [&](uint32_t i) {
    while (parent[i] != i) i = parent[i] = parent[parent[i]];
    return i;
  };
  for (const Triangle& triangle : mesh.triangles) {
    const std::array roots{root(triangle[0]), root(triangle[1]), root(triangle[2])};
    for (const uint32_t each : roots) parent[each] = min(roots[0], min(roots[1], roots[2]));
  }
  uint32_t count = 0;
  for (uint32_t i = 0; i < parent.size(); ++i) {
    parent[i] = parent[i] == i ? count++ : parent[parent[i]];
  }
  return {std::move(parent), count};
}

Islands::Islands(const Scene& scene) {
  uint64_t faces = 0;
  for (const Instance& instance : scene.instances) {
    const Mesh& mesh = scene.meshes[instance.mesh];
    if (mesh.face_count() == 0 || !scene.materials[mesh.material].is_visible()) continue;
    if (faces > most_island_faces) {
      if (!boxes_.contains(instance.mesh)) boxes_[instance.mesh] = mesh_on_corners(mesh.bounds());
      add(boxes_[instance.mesh], instance.transform, nullptr);
      continue;
    }
    faces += mesh.face_count();
    if (mesh.point_count() > 0) {
      islands_.push_back(island_of_cloud(instance, mesh));
      continue;
    }
    Labels& labels = labels_[instance.mesh];
    if (labels.count == 0) labels = label(mesh);
    add(mesh, instance.transform,
        islands_.size() + labels.count <= most_islands ? &labels : nullptr);
  }
  for (const Sphere& sphere : scene.spheres) {
    const double area = 4 * std::numbers::pi * square(double{sphere.radius});
    islands_.push_back({.bounds = sphere.bounds(), .area = area, .faces = 1, .sphere = &sphere});
  }
}

void Islands::add(const Mesh& mesh, const Transform& transform, const Labels* labels) {
  const size_t first = islands_.size();
  islands_.resize(first + (labels != nullptr ? labels->count : 1),
                  {.placement = placements_.size()});
  const Placement& placement =
      placements_.emplace_back(Placement{&mesh, &transform, labels, first});
  for (const Triangle& triangle : mesh.triangles) {
    const Corners face = placement.corners_of(triangle);
    if (!has_visible_area(face)) continue;
    Island& island = islands_[placement.island_of(triangle)];
    for (const Vec3d corner : face) island.bounds.extend(corner);
    island.area += length(cross(face[1] - face[0], face[2] - face[0])) / 2;
    ++island.faces;
  }
}

Selection Islands::all() const {
  Selection selection;
  for (const Island& island : islands_) {
    if (island.faces > 0) selection.push_back(&island);
  }
  return selection;
}

}  // namespace lambent
