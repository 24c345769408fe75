// Choosing a file, by browsing or by typing its path.
#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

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

}  // namespace lambent::viewer
