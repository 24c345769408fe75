#include "cli/batch/views.hpp"

#include <numbers>

namespace lambent::cli {
namespace {

struct Bearing {
  Vec3d back, up;
};

// On the sphere, a Fibonacci lattice: equal bands of height, and the golden angle between them.
Bearing bearing_of_view(const ViewPlan& plan, uint32_t index) {
  const bool is_orbit = plan.layout == ViewLayout::orbit;
  const double height =
      is_orbit ? std::sin(radians(plan.elevation)) : 1 - (2.0 * index + 1) / plan.count;
  const double turns = is_orbit ? 1.0 * index / plan.count : index * (2 - std::numbers::phi);
  const double across = std::sqrt(1 - height * height);
  const Vec3d outward{std::sin(radians(360 * turns)), 0, std::cos(radians(360 * turns))};
  // At a pole, the views of an orbit differ only in their roll.
  const Vec3d up = across > 0 ? Vec3d{0, 1, 0} : outward * -height;
  return {outward * across + Vec3d{0, height, 0}, up};
}

}  // namespace

std::vector<Camera> place_cameras(const ViewPlan& plan, const Scene& scene,
                                  const WorldBounds& bounds, Size size) {
  const Vec3d middle = bounds.empty() ? Vec3d{} : bounds.centre();
  const double diagonal = bounds.empty() ? 0 : length(bounds.size());
  const double slope = std::tan(radians(plan.fov) / 2) * min(1.0, 1.0 * size.width / size.height);
  const double distance =
      plan.distance.value_or((diagonal > 0 ? diagonal / 2 : 1) / std::sin(std::atan(slope)));
  std::vector<Camera> cameras(plan.count);
  for (uint32_t i = 0; i < plan.count; ++i) {
    const auto [back, up] = bearing_of_view(plan, i);
    cameras[i] = {
        .look_from = middle + back * distance, .look_at = middle, .up = up, .fov = plan.fov};
  }
  if (plan.framing == Framing::sphere) return cameras;
  TightFraming fit(cameras, size);
  fit.add(scene);
  return fit.cameras();
}

double farthest_distance(const std::vector<Camera>& cameras, const WorldBounds& bounds) {
  if (bounds.empty()) return 0;
  double farthest = 0;
  for (const Camera& camera : cameras) {
    const Vec3d reach =
        max(abs(bounds.low - camera.look_from), abs(bounds.high - camera.look_from));
    farthest = max(farthest, length(reach));
  }
  return farthest;
}

}  // namespace lambent::cli
