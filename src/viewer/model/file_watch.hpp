// Polls files for changes since they were added.
#pragma once

#include <filesystem>
#include <map>

namespace lambent::viewer {

class FileWatch {
 public:
  void add(const std::filesystem::path& file);
  /// Unlike `add`, it keeps what it knows of a file that it has.
  void include(const std::filesystem::path& file);
  void merge(const FileWatch& other) { stamps_.insert(other.stamps_.begin(), other.stamps_.end()); }
  void forget(const std::filesystem::path& file) { stamps_.erase(file); }
  bool contains(const std::filesystem::path& file) const;
  /// True once a file has changed and then stayed the same for one call, so that its writer has
  /// probably finished. Each change is reported once.
  bool has_settled_change();
  /// Whether any differs from when it was last looked at, or has just done so.
  bool is_changing() const;

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, uintmax_t>;
  static Stamp stamp_of(const std::filesystem::path& file);

  std::map<std::filesystem::path, Stamp> stamps_;
  bool has_changed_ = false;
};

}  // namespace lambent::viewer
