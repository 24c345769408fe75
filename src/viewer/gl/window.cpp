#include "viewer/gl/window.hpp"

#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include <thread>

#include "cli/view_options.hpp"
#include "viewer/ui/theme.hpp"

namespace lambent::viewer {
namespace {

/// For displays that do not hold a swap back until they refresh.
constexpr double least_seconds_per_frame = 1.0 / 120;

std::string glfw_problem() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "GLFW gives no reason";
}

}  // namespace

Window::Window() {
  if (glfwInit() == GLFW_FALSE) cli::throw_no_display(glfw_problem());
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  window_ = glfwCreateWindow(1280, 800, "Lambent", nullptr, nullptr);
  if (window_ == nullptr) {
    const std::string problem = glfw_problem();
    glfwTerminate();
    cli::throw_no_display("it needs OpenGL 3.3: " + problem);
  }
  glfwSetWindowSizeLimits(window_, 640, 400, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwMakeContextCurrent(window_);
  glfwSwapInterval(1);

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().ConfigDragClickToInputText = true;
  input_.emplace(window_);
  ImGui_ImplOpenGL3_Init("#version 330 core");
  ImGui_ImplOpenGL3_NewFrame();
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  input_.reset();
  ImGui::DestroyContext();
  glfwTerminate();
}

// X11 gives a dense screen a larger window. Others keep its size, and give it more pixels.
void Window::follow_scale() {
  float scale = 1;
  glfwGetWindowContentScale(window_, &scale, nullptr);
  if (std::exchange(content_scale_, scale) == scale) return;
  int width = 0;
  int pixels = 0;
  glfwGetWindowSize(window_, &width, nullptr);
  glfwGetFramebufferSize(window_, &pixels, nullptr);
  const float density = static_cast<float>(pixels) / static_cast<float>(width);
  ImGui_ImplOpenGL3_DestroyFontsTexture();
  apply_theme(scale / density, density);
  ImGui_ImplOpenGL3_CreateFontsTexture();
}

bool Window::wait(double seconds) {
  if (seconds <= 0 || (input_->has_news() && can_be_drawn())) {
    glfwPollEvents();
  } else {
    glfwWaitEventsTimeout(seconds);
  }
  return input_->has_news();
}

bool Window::can_be_drawn() const {
  int width = 0;
  int height = 0;
  glfwGetFramebufferSize(window_, &width, &height);
  return width > 0 && height > 0 && glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_FALSE;
}

Events Window::begin_frame() {
  follow_scale();
  ImGui_ImplOpenGL3_NewFrame();
  Events events = input_->begin_frame();
  ImGui::NewFrame();
  return events;
}

void Window::end_frame() {
  ImGui::Render();
  const ImVec4 backdrop = palette::backdrop;
  glClearColor(backdrop.x, backdrop.y, backdrop.z, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  glfwSwapBuffers(window_);
  std::this_thread::sleep_for(
      std::chrono::duration<double>(least_seconds_per_frame - since_frame_.seconds()));
  since_frame_ = {};
}

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

}  // namespace lambent::viewer
