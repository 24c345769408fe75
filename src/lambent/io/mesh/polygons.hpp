// Faces with any number of corners, as files list them, and how they become a scene's meshes.
#pragma once

#include <span>

#include "lambent/base/error.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent {

/// An attribute that the file lacks is empty, and one of faces or corners overrides that of
/// vertices. Colours are linear, v runs downwards, and all indices are in range.
struct Polygons {
  std::vector<Vec3d> positions;  ///< NaN where a float cannot hold one.
  std::vector<Vec3> normals;
  std::vector<Vec2> uvs, second_uvs;
  std::vector<Vec4> colors;

  std::vector<uint32_t> corners;  ///< The vertices of one face after another.
  std::vector<Vec3> corner_normals;
  std::vector<Vec2> corner_uvs, corner_second_uvs;
  std::vector<Vec4> corner_colors;

  std::vector<uint32_t> face_sizes;
  std::vector<Vec4> face_colors;
  std::vector<uint32_t>
      face_parts;  ///< Each part gets a mesh. Without these, all faces are part 0.

  bool is_smooth = false;  ///< Whether to make normals if there are none.

  /// Returns false if it had to become NaN.
  bool add_position(Vec3d position);
};

struct PolygonMeshes {
  Vec3d origin{0, 0, 0};     ///< Of the meshes' positions.
  std::vector<Mesh> meshes;  ///< By part. One that has nothing to show has no positions.
};

/// Leaves out the faces that have a corner which is not finite. If no face has three corners, the
/// first mesh gets the vertices as a cloud, which still needs its radius. Throws InputError with
/// the reason alone.
PolygonMeshes build_meshes(Polygons polygons, size_t part_count, const WarningSink& warn);

/// Adds each part that has something to show, with the material of the same index and an instance.
/// Clouds get that diameter, or one that suits them. Throws InputError, with the reason alone, if
/// there is nothing.
Scene scene_of(PolygonMeshes parts, std::span<const Material> materials, const std::string& name,
               std::optional<double> point_size);

/// For a mesh whose file has no materials. Grey would darken vertex colours.
inline Material plain_material_for(const Mesh& mesh, const std::string& name) {
  return mesh.colors.empty() ? Material{.name = name}
                             : Material{.name = name, .color = {{1, 1, 1}}};
}

}  // namespace lambent
