#pragma once

#include "lambent/io/obj/mtl_file.hpp"

namespace lambent::obj {

/// Gives each map its bitmap and channel, and turns bump maps into normal maps. A map that the
/// options allow to be missing is removed. Reflection maps earn a warning.
void load_maps(std::span<MtlMaterial> materials, const LoadOptions& options);

}  // namespace lambent::obj
