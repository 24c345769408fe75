// OpenEXR's cube maps.
#pragma once

#include "lambent/image/image.hpp"

namespace lambent {

/// Resamples six faces, laid out as in ImfEnvmap.h, so that each direction keeps its radiance. The
/// result has +Y at the top, -Z in the middle and +X a quarter to the right of that. Throws
/// InputError with the reason alone.
Image equirectangular_from_cube(const Image& faces);

}  // namespace lambent
