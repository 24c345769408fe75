// From MTL's shading models to physical materials. docs/obj-and-ply.md gives the rules.
#pragma once

#include "lambent/io/obj/mtl_file.hpp"

namespace lambent::obj {

/// Each of the source's maps must have its bitmap.
Material to_material(const MtlMaterial& source);

}  // namespace lambent::obj
