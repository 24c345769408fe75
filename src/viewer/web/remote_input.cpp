#include "viewer/web/remote_input.hpp"

#include <algorithm>
#include <utility>

namespace lambent::viewer {
namespace {

/// All that Dear ImGui's controls use.
constexpr auto used_keys =
    std::to_array<std::pair<int, ImGuiKey>>({{key::escape, ImGuiKey_Escape},
                                             {key::enter, ImGuiKey_Enter},
                                             {key::tab, ImGuiKey_Tab},
                                             {key::backspace, ImGuiKey_Backspace},
                                             {key::insert, ImGuiKey_Insert},
                                             {key::del, ImGuiKey_Delete},
                                             {key::right, ImGuiKey_RightArrow},
                                             {key::left, ImGuiKey_LeftArrow},
                                             {key::down, ImGuiKey_DownArrow},
                                             {key::up, ImGuiKey_UpArrow},
                                             {key::home, ImGuiKey_Home},
                                             {key::end, ImGuiKey_End},
                                             {'A', ImGuiKey_A},
                                             {'C', ImGuiKey_C},
                                             {'X', ImGuiKey_X},
                                             {'Y', ImGuiKey_Y},
                                             {'Z', ImGuiKey_Z}});

ImVec2 point_in(const JsonValue& message) {
  return {static_cast<float>(message.at("x").number(-1e6, 1e6)),
          static_cast<float>(message.at("y").number(-1e6, 1e6))};
}

#if IMGUI_VERSION_NUM < 18700
void set_key(ImGuiIO& io, int code, ImGuiKey /*name*/, bool is_down) {
  io.KeysDown[code] = is_down;
}

void set_modifiers(ImGuiIO& io, int modifiers) {
  io.KeyShift = (modifiers & key::shift) != 0;
  io.KeyCtrl = (modifiers & key::control) != 0;
}

void set_mouse(ImGuiIO& io, const Input& input, float wheel) {
  io.MousePos = input.shown_cursor();
  io.MouseWheel = wheel;
}
#else
void set_key(ImGuiIO& io, int /*code*/, ImGuiKey name, bool is_down) {
  io.AddKeyEvent(name, is_down);
}

void set_modifiers(ImGuiIO& io, int modifiers) {
  io.AddKeyEvent(ImGuiMod_Shift, (modifiers & key::shift) != 0);
  io.AddKeyEvent(ImGuiMod_Ctrl, (modifiers & key::control) != 0);
}

void set_mouse(ImGuiIO& io, const Input& input, float wheel) {
  io.AddMousePosEvent(input.shown_cursor().x, input.shown_cursor().y);
  for (int button = 0; button < 3; ++button)
    io.AddMouseButtonEvent(button, input.buttons()[button]);
  io.AddMouseWheelEvent(0, wheel);
}
#endif

}  // namespace

void RemoteInput::set_up_context() {
#if IMGUI_VERSION_NUM < 18700
  for (const auto& [code, name] : used_keys) ImGui::GetIO().KeyMap[name] = code;
#endif
}

void RemoteInput::take(const JsonValue& message) {
  constexpr size_t most_queued = 1 << 14;
  if (input_.queued() > most_queued) throw InputError("too much input is waiting");
  const std::string& type = message.at("type").string();
  if (type == "size") {
    const ImVec2 size{static_cast<float>(message.at("width").number(1, 8192)),
                      static_cast<float>(message.at("height").number(1, 8192))};
    density_ = static_cast<float>(
        message.at("density").number(0.25, min(8.f, 16384 / max(size.x, size.y))));
    size_ = size;
  } else if (type == "pointer") {
    input_.cursor = point_in(message);
  } else if (type == "button") {
    input_.cursor = point_in(message);
    input_.add(Input::Button{static_cast<int>(message.at("button").integer(0, 2)),
                             message.at("down").boolean(), input_.cursor});
  } else if (type == "wheel") {
    wheel_ = clamp(wheel_ + static_cast<float>(message.at("notches").number()), -100.f, 100.f);
  } else if (type == "key") {
    const auto number = [&](const char* name, uint64_t count) {
      return static_cast<int>(message.at(name).integer(0, count - 1));
    };
    input_.add(Input::Key{number("place", key::count),
                          {number("key", key::count), number("modifiers", 16)},
                          static_cast<Input::Action>(number("action", 3))});
  } else if (type == "text") {
    for (const JsonValue& code : message.at("codes").elements())
      input_.add(static_cast<Input::Character>(code.integer(0, 0x10ffff)));
  } else if (type == "blur") {
    release_all();
  } else {
    message.fail("its type is unknown");
  }
  input_.note();
}

void RemoteInput::release_all() {
  // A key whose press is still queued is not yet held, so this stands for all of them.
  input_.add(Input::Key{0, {0, 0}, Input::Action::release});
  for (int button = 0; button < 3; ++button)
    input_.add(Input::Button{button, false, input_.cursor});
}

void RemoteInput::pass_key(const Input::Key& change) {
  ImGuiIO& io = ImGui::GetIO();
  const auto set = [&](int place, bool is_down) {
    held_[place] = is_down;
    const auto* used =
        std::ranges::find(used_keys, meanings_[place], &std::pair<int, ImGuiKey>::first);
    if (used != used_keys.end()) set_key(io, used->first, used->second, is_down);
  };
  const bool is_down = change.action != Input::Action::release;
  if (is_down) meanings_[change.place] = change.meaning.key;
  set(change.place, is_down);
  for (int place = 0; place < key::count && change.place == 0 && !is_down; ++place)
    set(place, false);
  set_modifiers(io, change.meaning.modifiers);
}

Events RemoteInput::begin_frame(float seconds_since_last) {
  const auto new_frame = [&] {
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = size_;
    io.DisplayFramebufferScale = {density_, density_};
    io.DeltaTime = max(seconds_since_last, 1e-4f);
    set_mouse(io, input_, std::exchange(wheel_, 0));
  };
  return input_.begin_frame({[&](const Input::Key& change) { pass_key(change); }, new_frame});
}

}  // namespace lambent::viewer
