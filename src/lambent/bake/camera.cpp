#include "lambent/bake/camera.hpp"

namespace lambent::bake {

kernel::Camera bake_camera(const Camera& camera, Size size, PixelFilter filter,
                           WorldOrigin origin) {
  const auto [right, up, back] = camera.axes();
  const auto [x, y] = camera.principal_point(size);
  return {
      .position = origin(camera.look_from),
      .frame = {to_float(right), to_float(up), to_float(back)},
      .principal_point = {static_cast<float>(x), static_cast<float>(y)},
      .pixel_size = static_cast<float>(camera.height_at(1) / size.height),
      .lens_radius = static_cast<float>(camera.aperture / 2),
      .focus_distance = static_cast<float>(
          camera.focus_distance.value_or(length(camera.look_at - camera.look_from))),
      .filter = filter,
      .orthographic = camera.orthographic_height.has_value(),
      .clip_near = static_cast<float>(camera.clip_near),
      .clip_far = static_cast<float>(camera.clip_far.value_or(infinity)),
  };
}

kernel::CameraMotion bake_camera_motion(const Camera& camera, const kernel::Camera& baked,
                                        WorldOrigin origin) {
  kernel::CameraMotion motion;
  if (!camera.motion) return motion;
  const auto in_world = [&](const CameraPose& pose) {
    const Transform to_world = camera.to_world() * pose.to_own;
    return kernel::CameraPose{origin(to_world.origin), to_float(to_world.x_axis),
                              to_float(to_world.z_axis),
                              static_cast<float>(baked.pixel_size * pose.zoom)};
  };
  const uint32_t segments = camera.motion->segments();
  motion.segments = min(segments, kernel::CameraMotion::most_segments);
  for (uint32_t i = 0; i <= motion.segments && segments > 0; ++i)
    motion.keys.at(i) = in_world(camera.motion->keys[uint64_t{i} * segments / motion.segments]);
  if (const auto& neighbours = camera.motion->neighbours) {
    motion.has_neighbours = true;
    motion.neighbours = {in_world((*neighbours)[0]), in_world((*neighbours)[1])};
  }
  return motion;
}

}  // namespace lambent::bake
