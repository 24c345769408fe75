// Dear ImGui before 1.87 looks at the keys and the mouse once a frame, so a slow frame would lose a
// quick press, or take it in the wrong place. This queues them, and passes on one change a frame.
#pragma once

#include <GLFW/glfw3.h>

#include <array>
#include <deque>
#include <filesystem>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

namespace lambent::viewer {

struct KeyPress {
  int key;        ///< As GLFW's, but a letter is the one on the key in the user's layout.
  int modifiers;  ///< GLFW's, without the locks.

  friend bool operator==(KeyPress, KeyPress) = default;
};

/// What happened since the last frame, beyond what Dear ImGui keeps.
struct Events {
  std::vector<KeyPress> keys;
  std::vector<std::filesystem::path> dropped_files;
  bool wants_to_close = false;
};

class Input {
 public:
  /// Also starts Dear ImGui's GLFW back end.
  explicit Input(GLFWwindow* window);
  ~Input();
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;

  /// Whether anything has happened that no frame has taken yet.
  bool has_news() const { return has_news_ || !queue_.empty(); }
  /// Call it just before ImGui::NewFrame.
  Events begin_frame();

 private:
  struct Point {
    double x, y;
  };
  struct Key {
    int key, scancode, action, modifiers;
  };
  struct Button {
    int button, action;
    Point place;
  };
  using Character = unsigned;

  /// Notes that there is news.
  static Input& told(GLFWwindow* window);
  /// Returns where a button changed, if one did.
  std::optional<Point> pass_on();

  GLFWwindow* window_;
  std::deque<std::variant<Key, Character, Button>> queue_;
  Point cursor_{}, shown_cursor_{};
  std::array<bool, 3> buttons_{};
  Events events_;
  bool has_news_ = true;
};

}  // namespace lambent::viewer
