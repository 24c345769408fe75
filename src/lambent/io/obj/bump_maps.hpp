// MTL's `bump` was meant for heights, but Blender and others put normal maps there too.
#pragma once

#include "lambent/scene/material.hpp"

namespace lambent::obj {

/// Normals mostly point out of the surface, which makes their picture blue on the whole.
bool looks_like_normal_map(const Bitmap& bitmap);

/// The normals of a relief. MTL gives heights no unit, so white is taken to stand above black by a
/// hundredth of the picture's width.
Bitmap normals_from_heights(const Texture& heights);

}  // namespace lambent::obj
