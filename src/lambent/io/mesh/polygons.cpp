#include "lambent/io/mesh/polygons.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "lambent/geometry/mesh_editing.hpp"
#include "lambent/geometry/point_clouds.hpp"
#include "lambent/geometry/triangulation.hpp"
#include "lambent/io/limits.hpp"

namespace lambent {
namespace {

/// Where each triangle came from. These are kept only if some attribute needs them.
struct TriangleSources {
  std::vector<uint32_t> faces;
  std::vector<uint32_t> corners;
};

TriangleSources add_triangles(const Polygons& polygons, bool has_bad_vertices, Mesh& mesh) {
  const bool needs_faces = !polygons.face_colors.empty() || !polygons.face_parts.empty();
  const bool needs_corners = !polygons.corner_normals.empty() || !polygons.corner_uvs.empty() ||
                             !polygons.corner_second_uvs.empty() || !polygons.corner_colors.empty();
  const auto is_sound = [&](uint32_t vertex) { return is_finite(mesh.positions[vertex]); };
  const std::vector<uint32_t>& sizes = polygons.face_sizes;
  TriangleSources sources;
  std::vector<Triangle> pieces;
  mesh.triangles.reserve(sizes.size());
  for (uint32_t face = 0, first = 0; face < sizes.size(); first += sizes[face++]) {
    const auto polygon = std::span(polygons.corners).subspan(first, sizes[face]);
    if (polygon.size() < 3 || (has_bad_vertices && !std::ranges::all_of(polygon, is_sound)))
      continue;
    pieces.clear();
    try {
      triangulate(mesh.positions, polygon, pieces);
    } catch (const InputError& error) {
      throw InputError(fmt::format("face {}: {}", face, error.what()));
    }
    for (const auto& [a, b, c] : pieces) {
      mesh.triangles.push_back({polygon[a], polygon[b], polygon[c]});
      if (needs_faces) sources.faces.push_back(face);
      if (needs_corners)
        sources.corners.insert(sources.corners.end(), {first + a, first + b, first + c});
    }
  }
  return sources;
}

/// The values at those indices, each so many times in a row. There are none without values.
template <class T>
std::vector<T> gathered(const std::vector<T>& values, std::span<const uint32_t> indices,
                        size_t times = 1) {
  std::vector<T> result;
  if (values.empty()) return result;
  result.reserve(indices.size() * times);
  for (const uint32_t index : indices) result.insert(result.end(), times, values[index]);
  return result;
}

void add_attributes(const Polygons& polygons, const TriangleSources& sources, Mesh& mesh) {
  const auto set = [&](auto attribute, const auto& by_corner) {
    if (!by_corner.empty()) set_from_corners(mesh, attribute, by_corner);
  };
  // Smoothing comes first, since the other attributes split vertices.
  if (polygons.is_smooth && mesh.normals.empty() && polygons.corner_normals.empty()) {
    set(&Mesh::normals,
        smooth_corner_normals(mesh, std::vector<uint32_t>(mesh.triangles.size(), 1)));
  }
  set(&Mesh::normals, gathered(polygons.corner_normals, sources.corners));
  set(&Mesh::colors, gathered(polygons.face_colors, sources.faces, 3));
  set(&Mesh::colors, gathered(polygons.corner_colors, sources.corners));
  set(&Mesh::uvs, gathered(polygons.corner_uvs, sources.corners));
  set(&Mesh::second_uvs, gathered(polygons.corner_second_uvs, sources.corners));
}

}  // namespace

bool Polygons::add_position(Vec3d position) {
  const bool is_sound = is_finite(to_float(position));
  positions.push_back(is_sound ? position : Vec3d::all(std::numeric_limits<double>::quiet_NaN()));
  return is_sound;
}

PolygonMeshes build_meshes(Polygons polygons, size_t part_count, const WarningSink& warn) {
  const size_t degenerate =
      std::ranges::count_if(polygons.face_sizes, [](uint32_t size) { return size < 3; });
  const bool is_cloud = degenerate == polygons.face_sizes.size();
  if (degenerate > 0) warn("faces with fewer than three corners are ignored");
  if (is_cloud) limits::points.check(polygons.positions.size());

  LocalPositions local = to_local(polygons.positions);
  polygons.positions = std::vector<Vec3d>();  // Frees them before the triangles need the room.
  Mesh whole{.positions = std::move(local.offsets),
             .normals = std::move(polygons.normals),
             .uvs = std::move(polygons.uvs),
             .second_uvs = std::move(polygons.second_uvs),
             .colors = std::move(polygons.colors)};
  const bool has_bad_vertices =
      !std::ranges::all_of(whole.positions, [](Vec3 point) { return is_finite(point); });
  const TriangleSources sources = add_triangles(polygons, has_bad_vertices, whole);
  PolygonMeshes result{local.origin, std::vector<Mesh>(part_count)};
  if (whole.triangles.empty() && !is_cloud) return result;

  add_attributes(polygons, sources, whole);
  if (has_bad_vertices) drop_non_finite_vertices(whole);
  if (is_cloud || polygons.face_parts.empty()) {
    result.meshes[0] = std::move(whole);
  } else {
    result.meshes = split_mesh(whole, gathered(polygons.face_parts, sources.faces), part_count);
  }
  return result;
}

Scene scene_of(PolygonMeshes parts, std::span<const Material> materials, const std::string& name,
               std::optional<double> point_size) {
  Scene scene;
  for (size_t part = 0; part < parts.meshes.size(); ++part) {
    if (parts.meshes[part].positions.empty()) continue;
    const auto index = static_cast<uint32_t>(scene.meshes.size());
    Mesh& mesh = scene.meshes.emplace_back(std::move(parts.meshes[part]));
    mesh.name = name;
    mesh.material = index;
    scene.materials.push_back(materials[part]);
    scene.instances.push_back({name, index, Transform::translation(parts.origin)});
  }
  if (scene.meshes.empty())
    throw InputError("the model has no faces whose corners are all finite, and no points");
  size_points(scene, point_size);
  return scene;
}

}  // namespace lambent
