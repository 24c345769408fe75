// Drawing things of the scene's world over the picture.
#pragma once

#include "viewer/model/navigation.hpp"
#include "viewer/ui/widgets.hpp"

namespace lambent::viewer {

/// It draws into the present window, and clips to the picture while it lives.
class Overlay {
 public:
  Overlay(Camera camera, Area picture) : camera_(std::move(camera)), picture_(picture) {
    list().PushClipRect(picture.corner, picture.far_corner(), true);
  }
  ~Overlay() { list().PopClipRect(); }
  Overlay(const Overlay&) = delete;
  Overlay& operator=(const Overlay&) = delete;

  static ImDrawList& list() { return *ImGui::GetWindowDrawList(); }
  const Camera& camera() const { return camera_; }

  /// Nothing if it is behind the camera.
  std::optional<ImVec2> place_of(Vec3d point) const {
    const auto ends = project(camera_, size(), point, point);
    return ends ? std::optional(picture_.at(ends->first)) : std::nullopt;
  }
  /// How long one unit of the window is at that point.
  double unit_at(Vec3d point) const {
    return camera_.height_at(depth_of(camera_, point)) / picture_.size.y;
  }

  void line(Vec3d from, Vec3d to, ImU32 color, float width = 0.1f) const {
    if (const auto ends = project(camera_, size(), from, to))
      list().AddLine(picture_.at(ends->first), picture_.at(ends->second), color, width * em(1));
  }

 private:
  Size size() const {
    return {static_cast<uint32_t>(max(picture_.size.x, 1.f)),
            static_cast<uint32_t>(max(picture_.size.y, 1.f))};
  }

  Camera camera_;
  Area picture_;
};

}  // namespace lambent::viewer
