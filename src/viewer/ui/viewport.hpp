// The picture, and what the mouse and keys do in it.
#pragma once

#include "viewer/model/aov_view.hpp"
#include "viewer/ui/handles.hpp"
#include "viewer/ui/screen.hpp"

namespace lambent::viewer {

class Viewport {
 public:
  /// A pixel's linear colour, or its values in the AOV that is shown.
  struct Probe {
    uint32_t x, y;
    std::string_view channels = "RGB";
    std::array<float, 3> values{};
  };

  Viewport(Screen& screen, Session& session)
      : screen_(screen), session_(session), surface_(screen.make_surface()) {}

  std::vector<Camera> cameras_to_draw;
  Tool& tool() { return handles_.tool; }

  void draw(Area area);
  /// In pixels, as it was last drawn.
  Size room() const { return room_; }
  /// Whether it needs frames though nothing happens.
  bool is_flying() const { return is_flying_; }
  /// Whether the renderer has said what was clicked on.
  bool has_answer() const { return has_arrived(answer_); }
  std::string_view route() const { return surface_->route(); }
  /// Under the cursor.
  std::optional<Probe> probe() const { return probe_; }

  void frame(const WorldBounds& bounds);
  void frame_all();
  /// Or all, if that has no extent.
  void frame_selection();
  void look_through(const Camera& camera);
  /// If so, the next click sets the focus.
  bool awaits_focus() const { return awaits_focus_; }
  void await_focus(bool awaits) { awaits_focus_ = awaits; }

 private:
  enum class Purpose : uint8_t { select, select_too, focus, pivot };

  Camera camera() const { return session_.overrides().camera; }
  void move_camera(const std::function<Camera(const Camera&)>& move);
  Area place_picture(Area area) const;
  void show_picture(Area picture);
  void draw_cameras(const Overlay& overlay) const;
  void draw_tools(Area area);
  void follow_mouse(Area picture, const Overlay& overlay);
  void fly();
  void ask(Purpose purpose, Vec2 point);
  void take_answer();

  Screen& screen_;
  Session& session_;
  std::unique_ptr<PictureSurface> surface_;
  Handles handles_{session_};
  AovView aov_view_;
  Size room_;
  std::optional<Probe> probe_;
  bool is_dragging_ = false;
  bool is_flying_ = false;
  bool awaits_focus_ = false;

  Purpose purpose_ = Purpose::select;
  std::future<std::optional<Pick>> answer_;
  uint64_t files_seen_ = 0;
  bool needs_pivot_ = false;
  std::optional<double>
      pivot_depth_;  ///< It takes effect with the next move, so as not to restart.
};

}  // namespace lambent::viewer
