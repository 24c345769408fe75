#include "viewer/gl/window.hpp"

#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include <algorithm>
#include <cctype>
#include <thread>

#include "options/render_options.hpp"
#include "viewer/gl/picture_texture.hpp"
#include "viewer/ui/theme.hpp"

namespace lambent::viewer {
namespace {

/// GLFW names keys by their place on a US keyboard.
int in_users_layout(int key, int scancode) {
  const char* name = glfwGetKeyName(key, scancode);
  return name != nullptr && name[0] >= 'a' && name[0] <= 'z' ? std::toupper(name[0]) : key;
}

/// Caps the frame rate on displays without vertical sync.
constexpr double least_seconds_per_frame = 1.0 / 120;

std::string glfw_problem() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "GLFW gives no reason";
}

static_assert(key::escape == GLFW_KEY_ESCAPE && key::end == GLFW_KEY_END &&
              key::f1 == GLFW_KEY_F1 && key::right_control == GLFW_KEY_RIGHT_CONTROL &&
              key::control == GLFW_MOD_CONTROL &&
              static_cast<int>(Input::Action::repeat) == GLFW_REPEAT);

/// Also records that an event has arrived.
Input& input_of(GLFWwindow* window) {
  Input& input = *static_cast<Input*>(glfwGetWindowUserPointer(window));
  input.note();
  return input;
}

void move_cursor(GLFWwindow* window, double x, double y) {
  input_of(window).cursor = {static_cast<float>(x), static_cast<float>(y)};
}

}  // namespace

void Window::listen() {
  glfwSetWindowUserPointer(window_, &input_);
  double x = 0;
  double y = 0;
  glfwGetCursorPos(window_, &x, &y);
  move_cursor(window_, x, y);
  const auto note = [](GLFWwindow* of, auto... /*details*/) { input_of(of); };
  glfwSetScrollCallback(window_, note);
  glfwSetCursorEnterCallback(window_, note);
  glfwSetWindowFocusCallback(window_, note);
  glfwSetWindowRefreshCallback(window_, note);
  glfwSetWindowIconifyCallback(window_, note);
  glfwSetFramebufferSizeCallback(window_, note);
  glfwSetWindowContentScaleCallback(window_, note);
  glfwSetCursorPosCallback(window_, move_cursor);
  glfwSetMouseButtonCallback(
      window_, [](GLFWwindow* of, int button, int action, int /*modifiers*/) {
        if (button <= GLFW_MOUSE_BUTTON_MIDDLE)
          input_of(of).add(Input::Button{button, action == GLFW_PRESS, input_of(of).cursor});
      });
  glfwSetDropCallback(window_, [](GLFWwindow* of, int count, const char** paths) {
    input_of(of).note().dropped_files.assign(paths, paths + count);
  });
  glfwSetWindowCloseCallback(window_, [](GLFWwindow* of) {
    glfwSetWindowShouldClose(of, GLFW_FALSE);
    // Restore the window, in case it must ask about unsaved edits.
    if (glfwGetWindowAttrib(of, GLFW_ICONIFIED) == GLFW_TRUE) glfwRestoreWindow(of);
    input_of(of).note().wants_to_close = true;
  });

  // The back end passes events on to the callbacks above. Those below take the place of its own.
  ImGui_ImplGlfw_InitForOpenGL(window_, true);
  glfwSetKeyCallback(window_,
                     [](GLFWwindow* of, int place, int scancode, int action, int modifiers) {
                       input_of(of).add(Input::Key{place,
                                                   {in_users_layout(place, scancode), modifiers},
                                                   static_cast<Input::Action>(action),
                                                   scancode});
                     });
  glfwSetCharCallback(
      window_, [](GLFWwindow* of, Input::Character character) { input_of(of).add(character); });
}

Window::Window(bool may_use_interop) : may_use_interop_(may_use_interop) {
  if (glfwInit() == GLFW_FALSE) options::throw_no_display(glfw_problem());
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  window_ = glfwCreateWindow(1280, 800, "Lambent", nullptr, nullptr);
  if (window_ == nullptr) {
    const std::string problem = glfw_problem();
    glfwTerminate();
    options::throw_no_display("it needs OpenGL 3.3: " + problem);
  }
  glfwSetWindowSizeLimits(window_, 640, 400, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwMakeContextCurrent(window_);
  glfwSwapInterval(1);

  ImGui::CreateContext();
  configure_imgui();
  listen();
  ImGui_ImplOpenGL3_Init("#version 330 core");
  ImGui_ImplOpenGL3_NewFrame();
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
  glfwTerminate();
}

// Follows a change of DPI. X11 enlarges the window; other systems give it more pixels at one size.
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
  if (seconds <= 0 || (input_.has_events() && can_be_drawn())) {
    glfwPollEvents();
  } else {
    glfwWaitEventsTimeout(seconds);
  }
  return input_.has_events();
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
  const auto pass_key = [&](const Input::Key& change) {
    ImGui_ImplGlfw_KeyCallback(window_, change.place, change.scancode,
                               static_cast<int>(change.action), change.meaning.modifiers);
  };
  Events events = input_.begin_frame({pass_key, ImGui_ImplGlfw_NewFrame});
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

std::unique_ptr<PictureSurface> Window::make_surface() {
  return std::make_unique<PictureTexture>(may_use_interop_);
}

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

}  // namespace lambent::viewer
