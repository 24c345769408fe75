// How the parts of a scene differ at other times than its own.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "lambent/base/transform.hpp"

namespace lambent {

/// The values are in the part's own space, so they hold wherever the part is put.
template <class Pose>
struct Motion {
  /// For motion blur: evenly spaced in time, from the opening of the shutter to its closing. There
  /// are none, or at least two. Points move linearly between them.
  std::vector<Pose> keys;
  /// For flow: in the next frame, and in the previous one.
  std::optional<std::array<Pose, 2>> neighbours;

  uint32_t segments() const { return keys.empty() ? 0 : static_cast<uint32_t>(keys.size() - 1); }
};

/// Null for a part that stands still. `==` compares the pointer.
template <class Pose>
using SharedMotion = std::shared_ptr<const Motion<Pose>>;

template <class Pose>
bool is_blurred(const SharedMotion<Pose>& motion) {
  return motion && !motion->keys.empty();
}

template <class Pose>
bool has_flow(const SharedMotion<Pose>& motion) {
  return motion && motion->neighbours;
}

/// Each is as long as the mesh's own.
struct MeshPose {
  std::vector<Vec3> positions, normals;
};

struct CameraPose {
  Transform to_own;  ///< From the moved camera's space to that of the camera as it stands.
  double zoom = 1;   ///< Multiplies the height of the view.
};

}  // namespace lambent
