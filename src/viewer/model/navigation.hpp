// Moving a camera. It turns about the point that it looks at, and never rolls.
#pragma once

#include "lambent/image/image.hpp"
#include "lambent/scene/camera.hpp"

namespace lambent::viewer {

/// In degrees, as the scene seems to turn: to the right, and down.
Camera orbited(Camera camera, Vec2 turn);
/// In degrees, as the camera turns where it stands: to the right, and down.
Camera turned(Camera camera, Vec2 turn);
/// In heights of the picture, as the point looked at seems to move: to the right, and down.
Camera panned(const Camera& camera, Vec2 shift);
/// Above 1, the point looked at seems larger.
Camera zoomed(Camera camera, double factor);
/// Along the camera's right, up and back.
Camera flown(Camera camera, Vec3d step);

/// The same view, turning about what is `depth` ahead, unless it looks at something near there
/// already. A glTF camera has a direction, but no point that it looks at.
Camera pivoting_at(Camera camera, double depth);
/// The same view, with an `up` that is not along the line of sight.
Camera upright(Camera camera);

/// Along the line of sight.
double depth_of(const Camera& camera, Vec3d point);
/// The part of a segment that is in front of the camera, from (0, 0) at the top left of the picture
/// to (1, 1).
std::optional<std::pair<Vec2, Vec2>> project(const Camera& camera, Size size, Vec3d a, Vec3d b);

}  // namespace lambent::viewer
