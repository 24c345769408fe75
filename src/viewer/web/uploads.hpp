// Files that are dropped on the page. They stay, because a saved scene may refer to them.
#pragma once

#include <filesystem>
#include <functional>
#include <span>

namespace lambent::viewer {

/// Each drop gets a folder in `lambent-uploads`, which is made in the working folder when needed.
/// The methods throw InputError for a bad name, and SystemError if a file cannot be written.
class Uploads {
 public:
  /// `name` may have folders, but no way up. `read` fills the span, and returns how much it gave.
  /// No file is replaced, and one that ends early is not kept.
  void store(const std::string& drop, const std::string& name, uint64_t size,
             const std::function<size_t(std::span<char>)>& read) const;
  /// The one of a drop's files that the others belong to.
  std::filesystem::path main_file_of(const std::string& drop) const;

 private:
  std::filesystem::path folder_of(const std::string& drop) const;

  std::filesystem::path root_ = std::filesystem::absolute("lambent-uploads");
};

}  // namespace lambent::viewer
