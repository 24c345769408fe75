#include "lambent/scene/defaults.hpp"

namespace lambent {

Size frame_size(const Scene& scene) {
  if (scene.settings.size) return *scene.settings.size;
  constexpr double longer_side = 1024;
  constexpr double usual_aspect_ratio = 4.0 / 3;
  const double aspect_ratio = scene.cameras.empty()
                                  ? usual_aspect_ratio
                                  : scene.cameras[0].aspect_ratio.value_or(usual_aspect_ratio);
  const auto side = [&](double share) {
    return static_cast<uint32_t>(clamp(std::round(longer_side * share), 1.0, longer_side));
  };
  return {side(aspect_ratio), side(1 / aspect_ratio)};
}

Camera framing(Camera camera, const WorldBounds& bounds, Size size) {
  if (bounds.empty() || max_component(bounds.size()) == 0) return camera;

  constexpr double filled_share = 0.92;
  const auto [right, up, back] = camera.axes();
  const double slope_up = std::tan(radians(camera.fov) / 2) * filled_share;
  const double slope_right = slope_up * size.width / size.height;
  double distance = 0;
  double half_height = 0;
  for (int i = 0; i < 8; ++i) {
    const Vec3d corner = bounds.corner(i) - bounds.centre();
    const double needed =
        max(std::abs(dot(corner, right)) / slope_right, std::abs(dot(corner, up)) / slope_up);
    distance = max(distance, dot(corner, back) + needed);
    half_height = max(half_height, needed * slope_up / filled_share);
  }
  camera.look_at = bounds.centre();
  camera.look_from = bounds.centre() + back * distance;
  if (camera.orthographic_height && half_height > 0) camera.orthographic_height = 2 * half_height;
  return camera;
}

Camera framing_camera(const WorldBounds& bounds, Size size, double fov) {
  Camera camera{.name = "framing", .fov = fov};
  if (bounds.empty() || max_component(bounds.size()) == 0) return camera;
  camera.look_from = {0.45, 0.35, 1};
  camera.look_at = {0, 0, 0};
  return framing(camera, bounds, size);
}

bool is_finished(const Scene& scene) {
  return !scene.cameras.empty() && (scene.environment || scene.has_emitter());
}

void complete(Scene& scene, std::optional<double> fov) {
  if (is_finished(scene)) return;
  if (!scene.environment) scene.environment = Environment{Studio{}};
  if (scene.cameras.empty()) {
    scene.cameras.push_back(
        framing_camera(scene.bounds(), frame_size(scene), fov.value_or(Camera{}.fov)));
  }
}

}  // namespace lambent
