// A window with OpenGL and Dear ImGui, and what the user does to it.
#pragma once

#include "lambent/base/stopwatch.hpp"
#include "viewer/gl/input.hpp"

namespace lambent::viewer {

/// There can be only one.
class Window {
 public:
  /// Throws SystemError if there is no display, or no OpenGL 3.3.
  Window();
  ~Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  /// Waits no longer than that for the user or for `wake`. Returns whether the user has done
  /// anything.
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
  void follow_scale();

  GLFWwindow* window_ = nullptr;
  std::optional<Input> input_;
  std::string title_;
  float content_scale_ = 0;
  Stopwatch since_frame_;
};

}  // namespace lambent::viewer
