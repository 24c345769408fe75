#include "lambent/io/asset_path.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <vector>

#include "lambent/base/names.hpp"
#include "lambent/io/limits.hpp"

namespace lambent {
namespace {

namespace fs = std::filesystem;

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(
      a, b, [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

// What `name` may mean in `folder`: itself if it exists, else its spellings in other cases.
std::vector<fs::path> matches_in(const fs::path& folder, const fs::path& name) {
  std::error_code unreadable;
  // A link is not followed here, since it may lead out of the asset root.
  if (fs::exists(fs::symlink_status(folder / name, unreadable))) return {folder / name};
  std::vector<fs::path> matches;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
    if (equal_ignoring_case(entry.path().filename().string(), name.string())) {
      matches.push_back(entry.path());
    }
  }
  std::ranges::sort(matches);
  return matches;
}

std::string cannot_find(std::string_view name, const fs::path& folder) {
  return fmt::format("cannot find {} in {}", in_quotes(name), folder.string());
}

// One `part` of the `name` that is sought from `start`.
fs::path only_match(const fs::path& folder, const fs::path& part, std::string_view name,
                    const fs::path& start, const LoadOptions& options) {
  const std::vector<fs::path> matches = matches_in(folder, part);
  if (matches.empty()) {
    options.on_missing(folder / part);
    throw InputError(cannot_find(name, start));
  }
  if (matches.size() > 1) {
    throw InputError(fmt::format("{}: it could mean {} or {}", cannot_find(name, start),
                                 in_quotes(matches[0].filename().string()),
                                 in_quotes(matches[1].filename().string())));
  }
  return matches.front();
}

}  // namespace

fs::path asset_path(const fs::path& referrer, std::string_view name, const LoadOptions& options) {
  // The system would stop reading at a null character, and so open some other file.
  if (name.empty() || name.find('\0') != std::string_view::npos) {
    throw InputError(fmt::format("{} is not a file name", in_quotes(name)));
  }
  limits::file_name_bytes.check(name.size());
  std::string portable_name(name);
  std::ranges::replace(portable_name, '\\', '/');
  const fs::path folder = referrer.has_parent_path() ? referrer.parent_path() : ".";

  std::optional<ConfinedWalk> walk;
  if (options.asset_root) walk.emplace(*options.asset_root, folder);
  const auto leaves_root = [&] {
    return OutsideRootError(fmt::format("{} leads out of the asset root {}", in_quotes(name),
                                        options.asset_root->string()));
  };

  const fs::path wanted = walk ? walk->with_real_root(portable_name) : fs::path(portable_name);
  fs::path found = folder;
  for (const fs::path& part : wanted) {
    found =
        walk && !walk->is_inside() ? found / part : only_match(found, part, name, folder, options);
    if (walk && !walk->step(part.has_root_path() ? part : found.filename())) throw leaves_root();
  }
  if (walk && !walk->is_inside()) throw leaves_root();
  if (std::error_code broken_link; !fs::exists(found, broken_link)) {
    options.on_missing(found);
    throw InputError(cannot_find(name, folder));
  }
  if (found != folder / wanted) {
    options.warn(fmt::format("{} was found in another letter case, as {}", in_quotes(name),
                             in_quotes(found.lexically_proximate(folder).string())));
  }
  options.on_asset(found);
  return found;
}

fs::path identity_of(const fs::path& asset) {
  std::error_code error;
  const fs::path real = fs::canonical(asset, error);
  return error ? asset : real;
}

}  // namespace lambent
