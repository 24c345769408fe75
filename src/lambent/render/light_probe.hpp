// Whether a scene's own lights light what its cameras see.
#pragma once

#include <span>

#include "lambent/bake/geometry.hpp"

namespace lambent {

/// Traces a few thousand paths on the CPU, with no environment. The answer depends on the shapes,
/// materials, lights, `cutaway` and `views` alone, and not on other settings, the device or the
/// threads.
///
/// `shapes` must be baked from the scene. Their tags change, so whoever renders them next must bake
/// the materials again. The scene's shapes are borrowed, and it is as it was on return.
bool own_lights_suffice(Scene& scene, std::span<const Camera> views,
                        const std::shared_ptr<bake::Geometry>& shapes);

}  // namespace lambent
