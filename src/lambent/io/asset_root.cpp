#include "lambent/io/asset_root.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lambent {
namespace {

namespace fs = std::filesystem;

// Linux gives up on a loop of links after as many.
constexpr int most_links = 40;

bool lies_within(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

fs::path real_folder(const fs::path& folder) {
  std::error_code error;
  fs::path real = fs::canonical(folder, error);
  if (error || !fs::is_directory(real, error)) {
    throw InputError(fmt::format("{} is not a folder", folder.string()));
  }
  return real;
}

}  // namespace

ConfinedWalk::ConfinedWalk(const fs::path& root, const fs::path& start)
    : root_(real_folder(root)), place_(real_folder(start)) {
  spelt_root_ = (fs::absolute(root) / "").parent_path();
}

fs::path ConfinedWalk::with_real_root(const fs::path& path) const {
  auto [in_root, rest] = std::ranges::mismatch(spelt_root_, path);
  if (in_root != spelt_root_.end()) return path;
  fs::path real = root_;
  for (; rest != path.end(); ++rest) real /= *rest;
  return real;
}

bool ConfinedWalk::is_inside() const { return lies_within(place_, root_); }

bool ConfinedWalk::step(const fs::path& part) {
  if (part.empty() || part == ".") return true;
  place_ = part == ".." ? place_.parent_path() : place_ / part;
  if (!is_inside()) return part == ".." || lies_within(root_, place_);

  std::error_code is_no_link;
  const fs::path target = fs::read_symlink(place_, is_no_link);
  if (is_no_link) return true;
  place_ = place_.parent_path();
  return ++links_followed_ <= most_links &&
         std::ranges::all_of(with_real_root(target), [&](const auto& next) { return step(next); });
}

}  // namespace lambent
