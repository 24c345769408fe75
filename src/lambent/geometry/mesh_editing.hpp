// Helpers with which readers turn a file's vertices and corners into a Mesh, and generate normals.
#pragma once

#include <span>
#include <vector>

#include "lambent/scene/shapes.hpp"

namespace lambent {

/// Sets an attribute from three values for each triangle, copying a vertex wherever the corners
/// that share it disagree. `T` is Vec2, Vec3 or Vec4.
template <class T>
void set_from_corners(Mesh& mesh, std::vector<T> Mesh::*attribute, const std::vector<T>& corners);

/// A pose whose vertices are numbered as in `triangles`, with the numbers that `mesh` has at the
/// same corners. It must have as many triangles.
MeshPose renumbered(const MeshPose& pose, std::span<const Triangle> triangles, const Mesh& mesh);

/// Puts triangle `i` in mesh `part_of_triangle[i]`. Each mesh gets only the vertices that it uses.
std::vector<Mesh> split_mesh(const Mesh& whole, std::span<const uint32_t> part_of_triangle,
                             size_t part_count);

/// Drops the triangles that have a corner which is not finite, and then all unused vertices. A
/// mesh without triangles is a cloud, and keeps its other points.
void drop_non_finite_vertices(Mesh& mesh);

struct LocalPositions {
  Vec3d origin{0, 0, 0};
  std::vector<Vec3> offsets;
};

/// Rounds to single precision. A model that is far from the origin for its size, such as a scan in
/// map coordinates, is measured from its own centre so that it keeps its detail. Positions that are
/// not finite play no part in that.
LocalPositions to_local(std::span<const Vec3d> positions);

/// Of unit length, or zero if `vector` has no direction.
Vec3d direction_of(Vec3d vector);

/// In radians. Zero if either vector is zero.
double angle_between(Vec3d a, Vec3d b);

/// The direction that a triangle's front faces, or zero if it has no area.
Vec3d face_normal(const Mesh& mesh, const Triangle& triangle);

/// Three normals for each triangle: the mean over the triangles of the same smoothing group that
/// share the vertex. Each counts by its angle there, so the way a polygon was cut does not show.
/// Group 0 is flat, and its normals are zero.
std::vector<Vec3> smooth_corner_normals(const Mesh& mesh,
                                        std::span<const uint32_t> group_of_triangle);

}  // namespace lambent
