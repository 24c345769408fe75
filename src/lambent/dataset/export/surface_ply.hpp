// A scene's surfaces as the bytes of binary PLY files: as one mesh, or as points.
#pragma once

#include <span>
#include <string>

#include "lambent/base/up_axis.hpp"
#include "lambent/dataset/export/surface.hpp"

namespace lambent::dataset {

/// All shapes as triangles, and clouds as loose vertices, in the world that has `up` up, with
/// positions only. Faces with no area are left out, and so are vertices that no face uses. Throws
/// InputError, before any work, if there are more than `limits::placed_triangles`.
std::string mesh_ply(const Scene& scene, UpAxis up);

/// With the nine properties that 3D Gaussian Splatting requires.
std::string points_ply(std::span<const SurfaceSample> points, UpAxis up);

}  // namespace lambent::dataset
