// Modal dialogs for opening, saving and unsaved edits. One is shown at a time.
#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "viewer/model/session.hpp"

namespace lambent::viewer {

class FileDialog {
 public:
  struct Request {
    std::string title;
    bool is_for_saving;
    std::vector<std::string> extensions;  ///< A saved name with none gets the first.
    std::filesystem::path start;          ///< A folder, and a name to suggest.
    /// If it throws, the dialog shows the message and stays.
    std::function<void(const std::filesystem::path&)> take;
  };

  explicit FileDialog(Request request);

  const std::string& title() const { return request_.title; }
  /// Returns whether it is still open.
  bool draw();
  /// As if its name had been typed. Returns whether it is still open.
  bool offer(const std::filesystem::path& file);
  bool is_for_saving() const { return request_.is_for_saving; }

 private:
  struct Entry {
    bool is_file;
    std::string name;
  };

  void enter(const std::filesystem::path& folder);
  void set_name(const std::string& name);
  /// Returns whether a file was double-clicked.
  bool draw_entries();
  void draw_formats();
  std::filesystem::path typed_path() const;
  /// Returns whether a file was taken.
  bool accept();

  Request request_;
  std::filesystem::path folder_;
  std::vector<Entry> entries_;
  std::array<char, 4096> name_{};
  bool must_focus_ = true;
  std::string problem_;
  std::optional<std::filesystem::path> to_replace_;  ///< The user has been told that it exists.
};

class Dialogs {
 public:
  using Action = std::function<void()>;

  /// `usual` holds the output files that the command line named.
  Dialogs(Session& session, PictureOrder usual) : session_(session), usual_(std::move(usual)) {}

  void draw();
  bool is_open() const { return file_dialog_ || after_dropping_ || session_.awaits_picture(); }
  void cancel();
  /// Whether background work is running that `draw` must poll for.
  bool is_busy() const { return environment_.valid(); }

  /// Runs `action`, after asking about unsaved edits if there are any.
  void drop_edits_and(Action action);
  void open_scene();
  void open_scene(const std::filesystem::path& file);
  void open_environment();
  void open_environment(const std::filesystem::path& file);
  void add_model();
  void choose_texture(Part material, const std::string& slot);
  /// If `take` throws, the dialog shows the message and stays.
  void choose_file(std::string title, std::vector<std::string> extensions,
                   std::function<void(const std::filesystem::path&)> take);
  /// It goes to the dialog that asks for a file. Otherwise it is opened, or becomes the
  /// environment.
  void take_drop(const std::filesystem::path& file);
  /// Asks for a name only if the scene has none yet.
  void save_scene(const Action& then = {});
  void save_scene_as(const Action& then = {}, const std::string& title = "Save the scene");
  void save_picture();

 private:
  /// A name beside the open file: its stem and `ending`, or just its folder if `ending` is empty.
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
