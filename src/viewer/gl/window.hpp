// A window with OpenGL and Dear ImGui, and what the user does to it.
#pragma once

#include <GLFW/glfw3.h>

#include "lambent/base/stopwatch.hpp"
#include "viewer/ui/screen.hpp"

namespace lambent::viewer {

/// Only one may exist, because it initialises GLFW and Dear ImGui.
class Window final : public Screen {
 public:
  /// Throws SystemError if there is no display, or no OpenGL 3.3.
  explicit Window(bool may_use_interop);
  ~Window() override;
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  bool wait(double seconds) override;
  void wake() override { glfwPostEmptyEvent(); }
  bool can_be_drawn() const override;
  Events begin_frame() override;
  void end_frame() override;
  std::unique_ptr<PictureSurface> make_surface() override;
  bool is_held(int key) const override { return glfwGetKey(window_, key) == GLFW_PRESS; }
  void set_title(const std::string& title) override;
  void set_clipboard(const std::string& text) override {
    glfwSetClipboardString(window_, text.c_str());
  }

  void hide() { glfwHideWindow(window_); }

 private:
  /// Also starts Dear ImGui's GLFW back end.
  void listen();
  void follow_scale();

  bool may_use_interop_;
  GLFWwindow* window_ = nullptr;
  Input input_;
  std::string title_;
  float content_scale_ = 0;
  Stopwatch since_frame_;
};

}  // namespace lambent::viewer
