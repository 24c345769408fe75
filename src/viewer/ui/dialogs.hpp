// What the viewer asks the user, one thing at a time, and what it does with the answers.
#pragma once

#include "viewer/model/session.hpp"
#include "viewer/ui/file_dialog.hpp"

namespace lambent::viewer {

class Dialogs {
 public:
  using Action = std::function<void()>;

  /// `usual` is where the command line wants pictures.
  Dialogs(Session& session, PictureOrder usual) : session_(session), usual_(std::move(usual)) {}

  void draw();
  bool is_open() const { return file_dialog_ || after_dropping_ || session_.awaits_picture(); }
  void cancel();
  /// Whether `draw` awaits work that does not notify.
  bool is_busy() const { return environment_.valid(); }

  /// Does it at once if there are no unsaved edits, and else asks.
  void drop_edits_and(Action action);
  void open_scene();
  void open_scene(const std::filesystem::path& file);
  void open_environment();
  void open_environment(const std::filesystem::path& file);
  /// Asks for a name only if the scene has none yet.
  void save_scene(const Action& then = {});
  void save_scene_as(const Action& then = {}, const std::string& title = "Save the scene");
  void save_picture();

 private:
  /// Beside the open file.
  std::filesystem::path suggested(std::string_view ending) const;
  void ask_about_edits();
  void await_picture();

  Session& session_;
  PictureOrder usual_;
  std::optional<FileDialog> file_dialog_;
  Action after_dropping_;
  Action after_dialog_;
  std::future<EnvironmentMap> environment_;
};

}  // namespace lambent::viewer
