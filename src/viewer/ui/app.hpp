// The window's layout, its commands, and the loop that keeps it alive.
#pragma once

#include "viewer/ui/menus.hpp"
#include "viewer/ui/panels.hpp"

namespace lambent::viewer {

class App {
 public:
  struct Options {
    std::filesystem::path examples;
    std::vector<std::filesystem::path> outputs;
    std::optional<std::filesystem::path> stats;
    bool interop;
  };

  App(Window& window, Session& session, const Options& options);

  /// Returns when the user quits.
  void run();

 private:
  std::vector<MenuItem> menu_items();
  void copy_command();
  void handle(const Events& events, std::span<const MenuItem> items);
  void draw(const Events& events);
  void draw_side_bar(Area area);
  void draw_tabs(bool with_statistics);
  void draw_divider(Area area, float side_bar_height);
  std::string title();

  Window& window_;
  Session& session_;
  std::vector<std::filesystem::path> examples_;
  Viewport viewport_;
  Dialogs dialogs_;
  Outline outline_;
  std::optional<Part> last_selection_;
  float outline_share_ = 0.2f;  ///< Of the side bar's height.
  bool shows_panels_ = true;
  bool shows_keys_ = false;
  bool has_quit_ = false;
};

}  // namespace lambent::viewer
