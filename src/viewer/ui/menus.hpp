// The viewer's commands. One list drives the menus, the shortcuts and the list of keys.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "viewer/ui/input.hpp"
#include "viewer/ui/widgets.hpp"

namespace lambent::viewer {

struct MenuItem {
  std::string menu;  ///< "File/Examples" is a submenu.
  std::string label;
  std::optional<KeyPress> key;
  std::function<void()> run;
  bool is_enabled = true;
  bool is_checked = false;
};

/// Items of one menu must be together. Returns the bar's height.
float draw_menu_bar(std::span<const MenuItem> items);
void run_shortcut(std::span<const MenuItem> items, KeyPress key);
/// Draws the list of shortcuts and mouse actions in the middle of `area`.
void draw_key_list(std::span<const MenuItem> items, Area area);

}  // namespace lambent::viewer
