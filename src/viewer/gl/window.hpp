// A window with OpenGL and Dear ImGui, and what the user does to it.
#pragma once

#include <GLFW/glfw3.h>

#include <deque>
#include <filesystem>
#include <vector>

#include "lambent/base/stopwatch.hpp"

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

/// There can be only one.
class Window {
 public:
  /// Throws SystemError if there is no display, or no OpenGL 3.3.
  Window();
  ~Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  /// Returns whether anything happened within that time.
  bool wait(double seconds);
  /// Ends a wait. Any thread may call it.
  static void wake() { glfwPostEmptyEvent(); }

  /// It is not while it is minimised.
  bool can_be_drawn() const;
  Events begin_frame();
  void end_frame();

  bool is_held(int key) const { return glfwGetKey(window_, key) == GLFW_PRESS; }
  void set_title(const std::string& title);
  void set_clipboard(const std::string& text) { glfwSetClipboardString(window_, text.c_str()); }
  void hide() { glfwHideWindow(window_); }

 private:
  /// A key that goes up or down, or else a typed character.
  struct Typing {
    int key = 0, scancode = 0, action = 0, modifiers = 0;
    unsigned character = 0;
  };

  static Window& of(GLFWwindow* window) {
    return *static_cast<Window*>(glfwGetWindowUserPointer(window));
  }
  void listen();
  void pass_on_typing();
  void follow_scale();

  GLFWwindow* window_ = nullptr;
  std::deque<Typing> typing_;
  Events events_;
  std::string title_;
  float content_scale_ = 0;
  Stopwatch since_frame_;
};

}  // namespace lambent::viewer
