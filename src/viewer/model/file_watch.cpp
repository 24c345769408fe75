#include "viewer/model/file_watch.hpp"

#include <algorithm>
#include <utility>

namespace lambent::viewer {

namespace fs = std::filesystem;

bool FileWatch::is_changing() const {
  return has_changed_ || std::ranges::any_of(stamps_, [](const auto& entry) {
           return stamp_of(entry.first) != entry.second;
         });
}

FileWatch::Stamp FileWatch::stamp_of(const fs::path& file) {
  std::error_code is_missing;
  return {fs::last_write_time(file, is_missing), fs::file_size(file, is_missing)};
}

void FileWatch::add(const fs::path& file) { stamps_[file] = stamp_of(file); }

void FileWatch::include(const fs::path& file) {
  if (!stamps_.contains(file)) add(file);
}

bool FileWatch::contains(const fs::path& file) const {
  return std::ranges::any_of(stamps_, [&](const auto& entry) {
    std::error_code is_missing;
    return fs::equivalent(entry.first, file, is_missing);
  });
}

bool FileWatch::has_settled_change() {
  bool is_changing = false;
  for (auto& [file, stamp] : stamps_) {
    const Stamp now = stamp_of(file);
    is_changing |= std::exchange(stamp, now) != now;
  }
  return std::exchange(has_changed_, is_changing) && !is_changing;
}

}  // namespace lambent::viewer
