// Placing a camera so that it shows a scene.
#pragma once

#include <span>

#include "lambent/scene/scene.hpp"

namespace lambent {

/// `tight` fits the silhouette of the subject. `sphere` fits a volume around all shapes, and so
/// leaves room to turn the camera about them.
enum class Framing : uint8_t { tight, sphere };
inline constexpr std::array<std::string_view, 2> framing_names{"tight", "sphere"};

/// Looks at the origin from the front, the right and above.
Camera three_quarter_camera(double fov);

/// The camera, moved but not turned, so that it just holds `bounds`.
Camera framing(Camera camera, const WorldBounds& bounds, Size size);

/// A three-quarter view that just holds `bounds`.
Camera framing_camera(const WorldBounds& bounds, Size size, double fov);

/// Moves cameras, without turning them, so that a subject spans 85% of the limiting side of each
/// one's picture. scene/subject.hpp says what the subject is.
class TightFraming {
 public:
  TightFraming(std::span<const Camera> cameras, Size size);

  /// May be called for several poses of an animation, and then the cameras hold them all.
  void add(const Scene& scene);

  std::vector<Camera> cameras() const;
  const WorldBounds& subject_bounds() const { return bounds_; }

 private:
  /// One camera's frustum, narrowed to the share that the subject is to fill.
  struct Frustum {
    Camera camera;
    Camera::Axes axes;
    std::array<double, 2> slopes;  ///< Half its width and half its height, at unit distance.
    WorldBounds extent{};          ///< Of the subject, along the axes.
    /// How far out the right, left, top and bottom planes must lie to hold the subject.
    std::array<double, 4> offsets{-infinity, -infinity, -infinity, -infinity};

    void add(Vec3d point, double radius);
    Camera fitted(Size size) const;
  };

  Size size_;
  std::vector<Frustum> frustums_;
  WorldBounds bounds_;
};

/// One camera, framed on one scene in that way.
Camera tightly_framed(const Camera& camera, const Scene& scene, Size size);

/// If a picture of that size is narrower than the camera's aspect ratio, the camera with its view
/// heightened so that all of its width stays in the picture.
Camera uncropped(Camera camera, Size size);

}  // namespace lambent
