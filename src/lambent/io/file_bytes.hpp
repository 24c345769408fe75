// A file's bytes, for readers that may refuse it after seeing only some of them.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace lambent {

/// A large file is mapped, so that only the parts that are looked at cost time or memory. A small
/// one is copied, which is safe from another process that shortens it meanwhile.
class FileBytes {
 public:
  static constexpr uint64_t largest_copied = 1 << 26;

  /// Throws as `read_file` does.
  explicit FileBytes(const std::filesystem::path& path);

  std::string_view view() const {
    return mapping_ ? std::string_view(mapping_.get(), mapping_.get_deleter().size) : copy_;
  }

 private:
  struct Unmap {
    size_t size;
    void operator()(char* start) const;
  };

  std::string copy_;
  std::unique_ptr<char, Unmap> mapping_;
};

}  // namespace lambent
