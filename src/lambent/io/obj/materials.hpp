// From MTL's shading models to physical materials. docs/obj-and-ply.md gives the rules.
#pragma once

#include "lambent/io/obj/mtl_file.hpp"

namespace lambent::obj {

/// Blender writes a metal in MTL's classic keys, to which it gives meanings of its own. This
/// restates such a material in the physically based keys, and leaves any other alone.
void restate_blender_metal(MtlMaterial& material);

/// Each of the source's maps must have its bitmap.
Material to_material(const MtlMaterial& source);

}  // namespace lambent::obj
