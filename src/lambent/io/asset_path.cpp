#include "lambent/io/asset_path.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <vector>

#include "lambent/base/names.hpp"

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
  if (fs::exists(folder / name, unreadable)) return {folder / name};
  std::vector<fs::path> matches;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
    if (equal_ignoring_case(entry.path().filename().string(), name.string())) {
      matches.push_back(entry.path());
    }
  }
  std::ranges::sort(matches);
  return matches;
}

}  // namespace

fs::path asset_path(const fs::path& referrer, std::string_view name, const LoadOptions& options) {
  // The system would stop reading at a null character, and so open some other file.
  if (name.empty() || name.find('\0') != std::string_view::npos) {
    throw InputError(fmt::format("{} is not a file name", in_quotes(name)));
  }
  std::string portable_name(name);
  std::ranges::replace(portable_name, '\\', '/');
  const fs::path folder = referrer.has_parent_path() ? referrer.parent_path() : ".";

  fs::path found = folder;
  for (const fs::path& part : fs::path(portable_name)) {
    const std::vector<fs::path> matches = matches_in(found, part);
    if (matches.empty()) {
      throw InputError(fmt::format("cannot find {} in {}", in_quotes(name), folder.string()));
    }
    if (matches.size() > 1) {
      throw InputError(fmt::format("cannot find {} in {}: it could mean {} or {}", in_quotes(name),
                                   folder.string(), in_quotes(matches[0].filename().string()),
                                   in_quotes(matches[1].filename().string())));
    }
    found = matches.front();
  }
  if (found != folder / portable_name) {
    options.warn(fmt::format("{} was found in another letter case, as {}", in_quotes(name),
                             in_quotes(found.lexically_proximate(folder).string())));
  }
  options.on_asset(found);
  return found;
}

}  // namespace lambent
