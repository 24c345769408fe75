// A ZIP archive, expanded in memory. Its members have paths below the archive's own, such as
// `chair.zip/textures/oak.png`, so readers treat them as they do files.
#pragma once

#include <map>
#include <span>

#include "lambent/io/asset_path.hpp"

namespace lambent {

class Archive {
 public:
  struct Member {
    std::string name;  ///< With slashes, and no way up.
    std::string bytes;
    std::string problem;  ///< Why it cannot be read. That is an error only if it is needed.
  };

  static bool is_zip(std::string_view bytes) { return bytes.starts_with("PK"); }

  /// An archive within it is expanded too, as if it were a folder. Throws InputError with the path,
  /// and does so before expanding anything if the stated sizes are past the limits.
  Archive(std::filesystem::path path, std::string_view bytes);

  const std::filesystem::path& path() const { return path_; }
  uint64_t stored_bytes() const { return stored_bytes_; }
  bool has_pictures() const { return !by_picture_name_.empty(); }
  /// Its ordinary files, in the order in which they are stored.
  std::span<const Member> members() const { return members_; }

  bool holds(const std::filesystem::path& file) const;
  /// Throws InputError if there is no such member, or it is damaged.
  std::string_view bytes_of(const std::filesystem::path& file) const;
  /// As `find_asset`, for a referrer that it holds. No reference can leave it, and a search covers
  /// all of it.
  FoundAsset find(const AssetReference& reference) const;

 private:
  using Index = std::multimap<std::string, size_t>;

  std::string name_of(const std::filesystem::path& file) const;
  const Member* best_match(const Index& index, const std::string& key,
                           const std::string& wanted) const;

  std::filesystem::path path_;
  uint64_t stored_bytes_;
  std::vector<Member> members_;
  std::map<std::string, size_t> by_name_;
  // These keys are in lower case.
  Index by_folded_name_, by_file_name_, by_picture_name_;
};

/// The innermost of the options' archives that holds the file, or null.
const Archive* archive_holding(const std::filesystem::path& file, const LoadOptions& options);

}  // namespace lambent
