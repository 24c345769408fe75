#pragma once

#include "lambent/bake/geometry.hpp"
#include "lambent/kernel/integrator/camera.hpp"

namespace lambent::bake {

kernel::Camera bake_camera(const Camera& camera, Size size, PixelFilter filter, WorldOrigin origin);
/// `baked` is what `bake_camera` made of it.
kernel::CameraMotion bake_camera_motion(const Camera& camera, const kernel::Camera& baked,
                                        WorldOrigin origin);

}  // namespace lambent::bake
