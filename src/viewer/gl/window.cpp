#include "viewer/gl/window.hpp"

#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include <cctype>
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

/// GLFW names keys by their place on a US keyboard.
int in_users_layout(int key, int scancode) {
  const char* name = glfwGetKeyName(key, scancode);
  return name != nullptr && name[0] >= 'a' && name[0] <= 'z' ? std::toupper(name[0]) : key;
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
  ImGui_ImplGlfw_InitForOpenGL(window_, true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
  ImGui_ImplOpenGL3_NewFrame();
  listen();
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
  glfwTerminate();
}

void Window::listen() {
  glfwSetWindowUserPointer(window_, this);
  glfwSetKeyCallback(window_,
                     [](GLFWwindow* window, int key, int scancode, int action, int modifiers) {
                       of(window).typing_.push_back({key, scancode, action, modifiers});
                     });
  glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned character) {
    of(window).typing_.push_back({.character = character});
  });
  glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
    of(window).events_.dropped_files.assign(paths, paths + count);
  });
  glfwSetWindowCloseCallback(window_, [](GLFWwindow* window) {
    glfwSetWindowShouldClose(window, GLFW_FALSE);
    // There may be a question to ask.
    if (!of(window).can_be_drawn()) glfwRestoreWindow(window);
    of(window).events_.wants_to_close = true;
  });
}

// Dear ImGui before 1.87 looks at the keys once a frame, and would miss a quick press. So a frame
// gets either one change of a key that edits, or a run of characters.
void Window::pass_on_typing() {
  bool has_characters = false;
  for (; !typing_.empty(); typing_.pop_front()) {
    const Typing& next = typing_.front();
    if (next.character != 0) {
      ImGui_ImplGlfw_CharCallback(window_, next.character);
      has_characters = true;
      continue;
    }
    const bool is_shift = next.key == GLFW_KEY_LEFT_SHIFT || next.key == GLFW_KEY_RIGHT_SHIFT;
    const bool edits =
        (next.key >= GLFW_KEY_ESCAPE && !is_shift) || (next.modifiers & GLFW_MOD_CONTROL) != 0;
    if (edits && has_characters) return;
    ImGui_ImplGlfw_KeyCallback(window_, next.key, next.scancode, next.action, next.modifiers);
    if (next.action == GLFW_PRESS) {
      events_.keys.push_back({in_users_layout(next.key, next.scancode), next.modifiers});
    }
    if (edits) return typing_.pop_front();
  }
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
  if (seconds <= 0 || (!typing_.empty() && can_be_drawn())) {
    glfwPollEvents();
    return !typing_.empty();
  }
  const Stopwatch waiting;
  glfwWaitEventsTimeout(seconds);
  return waiting.seconds() < seconds || !typing_.empty();
}

bool Window::can_be_drawn() const {
  int width = 0;
  int height = 0;
  glfwGetFramebufferSize(window_, &width, &height);
  return width > 0 && height > 0 && glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_FALSE;
}

Events Window::begin_frame() {
  follow_scale();
  pass_on_typing();
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
  return std::exchange(events_, {});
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
