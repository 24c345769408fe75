#pragma once

#include "lambent/scene/scene.hpp"

namespace lambent {

/// Throws InputError unless the shapes are safe to bake: all indices in range, all numbers finite.
void validate_shapes(const Scene& scene);

/// Throws InputError unless there is a camera with a direction, and every setting is in its range.
void validate_view(const Scene& scene);

}  // namespace lambent
