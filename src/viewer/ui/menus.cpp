#include "viewer/ui/menus.hpp"

#include <fmt/core.h>

namespace lambent::viewer {
namespace {

std::string key_name(std::optional<KeyPress> press) {
  if (!press) return {};
  std::string name(1, static_cast<char>(press->key));
  if (press->key >= key::f1) name = fmt::format("F{}", press->key - key::f1 + 1);
  if (press->key == key::home) name = "Home";
  if (press->key == key::del) name = "Delete";
  if (press->key == key::escape) name = "Esc";
  return fmt::format("{}{}{}", (press->modifiers & key::control) != 0 ? "Ctrl+" : "",
                     (press->modifiers & key::shift) != 0 ? "Shift+" : "", name);
}

/// Draws the items whose menus begin with `path`. Returns the one that was chosen, if any.
const MenuItem* draw_menu(std::span<const MenuItem> items, const std::string& path) {
  const MenuItem* chosen = nullptr;
  std::string last_submenu;
  for (const MenuItem& item : items) {
    const std::string place = item.menu + "/";
    if (place == path) {
      if (ImGui::MenuItem(item.label.c_str(), key_name(item.key).c_str(), item.is_checked,
                          item.is_enabled))
        chosen = &item;
    } else if (place.starts_with(path)) {
      const std::string submenu =
          place.substr(path.size(), place.find('/', path.size()) - path.size());
      if (std::exchange(last_submenu, submenu) == submenu || !ImGui::BeginMenu(submenu.c_str()))
        continue;
      if (const MenuItem* inner = draw_menu(items, fmt::format("{}{}/", path, submenu)))
        chosen = inner;
      ImGui::EndMenu();
    }
  }
  return chosen;
}

void key_row(std::string_view keys, std::string_view does) {
  const float left = ImGui::GetCursorPosX();
  dim_text(keys);
  ImGui::SameLine();
  ImGui::SetCursorPosX(left + em(7));
  text(does);
}

}  // namespace

float draw_menu_bar(std::span<const MenuItem> items) {
  if (!ImGui::BeginMainMenuBar()) return 0;
  const MenuItem* chosen = draw_menu(items, "");
  const float height = ImGui::GetWindowHeight();
  ImGui::EndMainMenuBar();
  if (chosen != nullptr) chosen->run();
  return height;
}

void run_shortcut(std::span<const MenuItem> items, KeyPress key) {
  for (const MenuItem& item : items) {
    if (item.key == key && item.is_enabled) item.run();
  }
}

void draw_key_list(std::span<const MenuItem> items, Area area) {
  ImGui::SetNextWindowPos(area.at({0.5f, 0.5f}), ImGuiCond_Always, {0.5f, 0.5f});
  ImGui::SetNextWindowBgAlpha(0.94f);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.4f));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(1.25f), em(0.9f)});
  ImGui::Begin("keys", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleVar(2);
  ImGui::BeginGroup();
  heading("In the picture");
  key_row("Drag", "Orbit");
  key_row("Shift+drag", "Pan; so does the middle button");
  key_row("Right drag", "Look around");
  key_row("Wheel", "Zoom");
  key_row("W A S D", "Fly; Shift is faster");
  key_row("Q E", "Sink and rise");
  key_row("Click", "Select");
  key_row("Shift+click", "Select several");
  key_row("Ctrl+click", "Set the focus");
  heading("In the outline");
  key_row("Ctrl+click", "Select several");
  key_row("Shift+click", "Select a range");
  heading("In the panels");
  key_row("Drag", "Change a number");
  key_row("Ctrl+click", "Type it");
  ImGui::EndGroup();
  ImGui::SameLine(0, em(2));
  ImGui::BeginGroup();
  heading("Anywhere");
  for (const MenuItem& item : items) {
    if (item.key) key_row(key_name(item.key), item.label);
  }
  ImGui::EndGroup();
  ImGui::End();
}

}  // namespace lambent::viewer
