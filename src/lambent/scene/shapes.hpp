// Geometry.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "lambent/scene/motion.hpp"

namespace lambent {

/// Vertex indices, counter-clockwise when seen from the front.
using Triangle = std::array<uint32_t, 3>;

/// Indexed triangles of one material, or a cloud of points. It is seen only through instances. Each
/// attribute is either empty or has one entry for each position.
struct Mesh {
  std::string name;
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;  ///< Of any length. Without them, or where zero, shading is flat.
  std::vector<Vec2> uvs;
  std::vector<Triangle> triangles;
  uint32_t material = 0;
  std::vector<Vec2> second_uvs;
  std::vector<Vec4> colors;  ///< Linear RGB and alpha.
  /// As in glTF: towards growing u, with w = 1 or -1 such that `cross(normal, tangent) * w` points
  /// up a texture. Without them a normal map has no effect.
  std::vector<Vec4> tangents;
  /// If it is above 0 there are no triangles, and each position is the centre of a sphere. Of the
  /// attributes, only the colours then count.
  float point_radius = 0;
  SharedMotion<MeshPose> motion;

  size_t point_count() const { return point_radius > 0 ? positions.size() : 0; }
  size_t face_count() const { return triangles.size() + point_count(); }
  Bounds bounds() const;
};

/// A parallelogram with one corner at the origin. Its front faces `cross(edge_u, edge_v)`, and a
/// texture stands upright on it when `edge_u` points right and `edge_v` up.
Mesh make_quad(Vec3 edge_u, Vec3 edge_v, uint32_t material);

/// A node of a file's hierarchy. It only arranges the viewer's outline.
struct Group {
  static constexpr uint32_t most_levels = 32;

  std::string name;
  std::shared_ptr<const Group> parent;
  uint32_t level = 0;

  /// Below the last level, all go into their ancestor there.
  static std::shared_ptr<const Group> within(std::shared_ptr<const Group> parent,
                                             std::string name) {
    const uint32_t level = parent ? parent->level + 1 : 0;
    if (level == most_levels) return parent;
    return std::make_shared<const Group>(Group{std::move(name), std::move(parent), level});
  }
};

/// A mesh placed in the world. A mirroring transform keeps the mesh's front its front.
struct Instance {
  std::string name;
  uint32_t mesh = 0;
  Transform transform;
  SharedMotion<Transform> motion;  ///< These apply before the transform.
  std::shared_ptr<const Group> group;
};

/// An exact sphere. Textures wrap it by longitude and latitude, with their middle towards +Z.
struct Sphere {
  std::string name;
  Vec3d centre{0, 0, 0};
  float radius = 1;
  uint32_t material = 0;

  WorldBounds bounds() const { return {centre - Vec3d::all(radius), centre + Vec3d::all(radius)}; }
};

}  // namespace lambent
