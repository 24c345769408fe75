// The layout, the commands, and the loop that keeps them alive.
#pragma once

#include "viewer/ui/menus.hpp"
#include "viewer/ui/outline.hpp"
#include "viewer/ui/panels.hpp"
#include "viewer/ui/recipe_window.hpp"

namespace lambent::viewer {

/// Opens the device, and starts to load `given`, or else the options' file or an example. The
/// options and the screen must outlive it.
std::unique_ptr<Session> start_session(const options::ViewOptions& options, Screen& screen,
                                       const std::shared_ptr<const Scene>& given = nullptr);

class App {
 public:
  App(Screen& screen, Session& session, const options::ViewOptions& options);

  /// Returns when the user quits.
  void run();

 private:
  // commands.cpp
  std::vector<MenuItem> menu_items();
  void add_file_items(std::vector<MenuItem>& items);
  void add_edit_items(std::vector<MenuItem>& items);
  void add_building_items(std::vector<MenuItem>& items);
  void add_view_items(std::vector<MenuItem>& items);
  void copy_command();

  void handle(const Events& events, std::span<const MenuItem> items);
  void draw(const Events& events);
  void draw_side_bar(Area area);
  void draw_tabs(bool with_statistics);
  void draw_divider(Area area, float side_bar_height);
  std::string title();

  Screen& screen_;
  Session& session_;
  std::vector<std::filesystem::path> examples_;
  Viewport viewport_;
  Dialogs dialogs_;
  Outline outline_{session_, viewport_};
  RecipeWindow recipe_window_;
  std::optional<Part> last_selection_;
  float outline_share_ = 0.2f;  ///< Of the side bar's height.
  bool shows_panels_ = true;
  bool shows_keys_ = false;
  bool has_quit_ = false;
};

}  // namespace lambent::viewer
