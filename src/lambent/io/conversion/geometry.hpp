// The shapes that those renderers have built in, and the meshes that their files name.
#pragma once

#include <numbers>

#include "lambent/io/conversion/source.hpp"
#include "lambent/scene/shapes.hpp"

namespace lambent::conversion {

/// Meshes without a material, which one transform takes to the shape's own space.
struct Geometry {
  std::vector<Mesh> meshes;
  Transform transform;
};

// These turn about the z axis by `sweep` degrees, and u follows that turn. They have normals.

/// The part of the unit sphere between two heights. v runs downwards.
Mesh make_sphere(double bottom = -1, double top = 1, double sweep = 360);
/// It faces +z, and has the area of the unit disk less its hole. v runs outwards.
Mesh make_disk(double hole_radius = 0, double sweep = 360);
/// Of radius 1, from z = 0 to 1, with open ends. v runs downwards.
Mesh make_cylinder(double sweep = 360);

/// From -1 to 1 in x and y. It faces +z, and u and v grow with x and y.
Mesh make_rectangle();
/// From -1 to 1, with Mitsuba's texture coordinates.
Mesh make_cube();

/// Three numbers for each triangle. Throws InputError unless each is the index of a position.
std::vector<Triangle> triangles_of(std::span<const double> indices, size_t vertex_count);

/// Turns each triangle and each normal about.
void reverse(Mesh& mesh);
/// Makes each triangle's front the side that its normals point to.
void wind_as_normals(Mesh& mesh);
void add_smooth_normals(Mesh& mesh);

/// Only the triangles of an OBJ file, or of a PLY file that may be compressed. They are wound as
/// their normals are, and have v turned over as in any Scene.
Geometry read_obj(const std::filesystem::path& file, Source& source);
Geometry read_ply(const std::filesystem::path& file, Source& source);

}  // namespace lambent::conversion
