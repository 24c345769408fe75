// The marks on the selection, and the handles that move, turn and scale it.
#pragma once

#include "viewer/model/session.hpp"
#include "viewer/ui/overlay.hpp"

namespace lambent::viewer {

enum class Tool : uint8_t { move, turn, scale };
inline constexpr std::array<std::string_view, 3> tool_names{"move", "turn", "scale"};

class Handles {
 public:
  explicit Handles(Session& session) : session_(session) {}

  Tool tool = Tool::move;

  /// Call it while the picture is the last item. Returns whether the mouse is dragging a handle, or
  /// has just let go of one that it has moved.
  bool follow_mouse(const Overlay& overlay);
  void draw(const Overlay& overlay) const;
  /// The light whose mark is under the cursor.
  std::optional<Part> hovered_light(const Overlay& overlay) const;

 private:
  /// The handle in the middle, after those of the three axes.
  static constexpr int middle = 3;

  /// The handles as they lie on the screen.
  struct Layout {
    Vec3d pivot;
    ImVec2 centre;
    double reach;  ///< Of a handle, in the world.
    std::array<Vec3d, 3> axes;
    std::array<std::vector<ImVec2>, 3> strokes;  ///< Empty for an axis that has no handle.
  };

  struct Drag {
    int handle;
    Layout layout;
    Edits edits;  ///< From before it began.
    std::vector<Part> selection;
    double degrees = 0;
    bool has_moved = false;
  };

  std::optional<Layout> lay_out(const Overlay& overlay) const;
  std::optional<int> hovered_handle(const Layout& layout) const;
  void apply(Drag& drag, const Overlay& overlay);
  void draw_marks(const Overlay& overlay) const;
  std::vector<std::pair<Part, Vec3d>> marked_lights() const;

  Session& session_;
  std::optional<Drag> drag_;
};

}  // namespace lambent::viewer
