#pragma once

#include <optional>
#include <string>

#include "lambent/base/bounds.hpp"

namespace lambent {

/// A pinhole, or a thin lens if it has an aperture.
struct Camera {
  std::string name;
  Vec3d look_from{0, 0, 0};
  Vec3d look_at{0, 0, -1};
  Vec3d up{0, 1, 0};
  double fov = 40;                       ///< Vertical, in degrees.
  double aperture = 0;                   ///< The diameter of the lens.
  std::optional<double> focus_distance;  ///< By default, the distance to `look_at`.
  /// Width over height; used when no size is given. In a model, no size crops this width.
  std::optional<double> aspect_ratio;
  /// If given, rays are parallel and the picture is this high; `fov` and the lens play no part.
  std::optional<double> orthographic_height;
  /// Camera rays see only what lies between these two depths along the camera's axis.
  double clip_near = 0;
  std::optional<double> clip_far;

  struct Axes {
    Vec3d right, up, back;
  };

  /// Of unit length, and at right angles.
  Axes axes() const;
  /// How much of the world the picture's height spans at that distance.
  double height_at(double distance) const;
  /// Clipping planes belong to the view that they were set for, so a camera that moves loses them.
  void unclip() {
    clip_near = 0;
    clip_far.reset();
  }

  friend bool operator==(const Camera&, const Camera&) = default;
};

}  // namespace lambent
