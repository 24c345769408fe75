#pragma once

#include "lambent/io/obj/obj_file.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent::obj {

/// One mesh and one instance for each of the file's parts, in order, and no materials yet.
Scene build_shapes(const ObjFile& file);

}  // namespace lambent::obj
