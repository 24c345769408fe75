#pragma once

#include <vector>

#include "lambent/scene/camera.hpp"
#include "lambent/scene/lights.hpp"

namespace lambent {

/// What may differ between two pictures of one scene without baking anything again.
struct View {
  static constexpr size_t most_lights = 8;

  Camera camera;
  uint64_t seed = 0;
  float environment_rotation = 0;   ///< In degrees, added to the environment's own.
  float environment_strength = 1;   ///< Multiplies the environment's own.
  std::vector<ViewLight> lights{};  ///< Besides the scene's.

  bool is_blurred() const { return lambent::is_blurred(camera.motion); }
  bool has_own_lighting() const {
    return environment_rotation != 0 || environment_strength != 1 || !lights.empty();
  }
};

}  // namespace lambent
