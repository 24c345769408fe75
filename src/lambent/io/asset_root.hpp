// Keeping what a file refers to within one folder.
#pragma once

#include <filesystem>

#include "lambent/base/error.hpp"

namespace lambent {

class OutsideRootError : public InputError {
 public:
  using InputError::InputError;
};

/// Follows a path one part at a time, as the system does, but looks at nothing outside the root.
/// So whether a path is refused cannot depend on what exists there.
class ConfinedWalk {
 public:
  /// Throws InputError unless both folders exist. `start` need not be within `root`.
  ConfinedWalk(const std::filesystem::path& root, const std::filesystem::path& start);

  /// An absolute `path` may spell the root as the user did, through symbolic links.
  std::filesystem::path with_real_root(const std::filesystem::path& path) const;
  /// Follows symbolic links. False if that leads anywhere but into the root or towards it.
  [[nodiscard]] bool step(const std::filesystem::path& part);
  bool is_inside() const;

 private:
  std::filesystem::path spelt_root_;
  std::filesystem::path root_;
  std::filesystem::path place_;  // Like `root_`, it is absolute and has no links.
  int links_followed_ = 0;
};

}  // namespace lambent
