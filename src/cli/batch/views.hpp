// Placing cameras around a model.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "lambent/scene/framing.hpp"

namespace lambent::cli {

enum class ViewLayout : uint8_t { orbit, sphere };
inline constexpr std::array<std::string_view, 2> view_layout_names{"orbit", "sphere"};

struct ViewPlan {
  uint32_t count = 8;
  ViewLayout layout = ViewLayout::orbit;
  double elevation = 20;  ///< Of an orbit, in degrees.
  double fov = Camera{}.fov;
  std::optional<double> distance;  ///< By default, the least from which all views hold the bounds.
  Framing framing = Framing::sphere;
};

/// They look at the middle of `bounds`, unless each is framed tightly on the scene.
std::vector<Camera> place_cameras(const ViewPlan& plan, const Scene& scene,
                                  const WorldBounds& bounds, Size size);

/// No point of `bounds` is further from any of the cameras.
double farthest_distance(const std::vector<Camera>& cameras, const WorldBounds& bounds);

}  // namespace lambent::cli
