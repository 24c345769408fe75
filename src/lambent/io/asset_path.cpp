#include "lambent/io/asset_path.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "lambent/base/names.hpp"
#include "lambent/io/archive.hpp"
#include "lambent/io/file_stamp.hpp"
#include "lambent/io/limits.hpp"

namespace lambent {
namespace {

namespace fs = std::filesystem;

char ascii_lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

bool less_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::lexicographical_compare(a, b, {}, ascii_lower, ascii_lower);
}

struct Listing {
  FileStamp folder_stamp;
  std::vector<std::string> names;  ///< In the order of `less_ignoring_case`.
};

class ListingCache {
 public:
  std::shared_ptr<const Listing> listing_of(const fs::path& folder) {
    const FileStamp stamp = stamp_of(folder).value_or(FileStamp{});
    if (auto known = find(folder); known && known->folder_stamp == stamp) return known;

    const bool may_be_kept = stamp.seconds_until_reliable() == 0;
    const auto listing = std::make_shared<Listing>(Listing{stamp});
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
      listing->names.push_back(entry->path().filename());
    }
    std::ranges::sort(listing->names, less_ignoring_case);
    if (may_be_kept && !error && listing->names.size() >= fewest_kept) keep(folder, listing);
    return listing;
  }

 private:
  static constexpr size_t fewest_kept = 32;

  std::shared_ptr<const Listing> find(const fs::path& folder) {
    const std::lock_guard lock(mutex_);
    const auto entry = listings_.find(folder);
    return entry == listings_.end() ? nullptr : entry->second;
  }

  // Clearing the whole cache bounds its memory, and is too rare to cost much.
  void keep(const fs::path& folder, const std::shared_ptr<const Listing>& listing) {
    const std::lock_guard lock(mutex_);
    largest_ = std::max(largest_, listing->names.size());
    if (names_kept_ > (1 << 18) + 4 * largest_) {
      listings_.clear();
      names_kept_ = 0;
    }
    listings_[folder] = listing;
    names_kept_ += listing->names.size();
  }

  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const Listing>> listings_;
  size_t names_kept_ = 0;
  size_t largest_ = 0;
};

/// The entries of `folder` that are `name` in any letter case, sorted. A large folder is listed
/// once and remembered until it changes, so many lookups take linear time. Any thread may call it.
std::vector<std::string> spellings_in(const fs::path& folder, std::string_view name) {
  // Shared by the whole process, since a data set's models often lie in one folder.
  static ListingCache cache;
  const std::shared_ptr<const Listing> listing = cache.listing_of(folder);
  const auto [first, last] =
      std::equal_range(listing->names.begin(), listing->names.end(), name, less_ignoring_case);
  std::vector<std::string> spellings(first, last);
  std::ranges::sort(spellings);
  return spellings;
}

/// A search keeps at most this many of the folders in a name.
constexpr size_t most_folders_of_name = 2;

/// A folder's path as written, and with its links resolved.
struct Folder {
  fs::path spelt, real;
};

/// The result of looking up a name.
struct Resolution {
  enum class Kind : uint8_t { found, missing, ambiguous, out_of_scope };
  Kind kind;
  Folder end{};                ///< If it is found. It may be a file.
  std::string alternatives{};  ///< If it is ambiguous.
};

std::string either(const fs::path& a, const fs::path& b) {
  return fmt::format("it could mean {} or {}", in_quotes(a.native()), in_quotes(b.native()));
}

/// Each part that does not exist as it is spelt is sought in another letter case.
Resolution resolve(const Folder& start, const fs::path& name, const AssetScope& scope) {
  using enum Resolution::Kind;
  ScopedWalk walk(scope, start.real);
  fs::path spelt = start.spelt;
  std::error_code error;
  for (fs::path part : name) {
    // A link is not followed here, since it may lead out of the scope.
    if (part != ".." && scope.contains(walk.place() / part) &&
        !fs::exists(fs::symlink_status(walk.place() / part, error))) {
      const std::vector<std::string> spellings = spellings_in(walk.place(), part.native());
      if (spellings.empty()) return {missing};
      if (spellings.size() > 1) return {ambiguous, {}, either(spellings[0], spellings[1])};
      part = spellings[0];
    }
    if (!walk.step(part)) return {out_of_scope};
    spelt /= part;
  }
  if (!scope.contains(walk.place())) return {out_of_scope};
  if (!fs::exists(spelt, error)) return {missing};
  return {found, {spelt, walk.place()}};
}

/// The asset folders in `parents`, and any `textures` folder in those (Gazebo uses
/// `materials/textures`).
std::vector<Folder> asset_folders_in(std::span<const fs::path> parents, const AssetScope& scope) {
  std::vector<Folder> folders;
  const auto add = [&](const Folder& parent, std::string_view name) {
    for (const std::string& spelling : spellings_in(parent.real, name)) {
      const Resolution resolution = resolve(parent, spelling, scope);
      if (resolution.kind == Resolution::Kind::found) folders.push_back(resolution.end);
    }
  };
  for (const fs::path& parent : parents) {
    for (const std::string_view name : asset_folder_names) add({parent, parent}, name);
  }
  for (size_t i = folders.size(); i-- > 0;) add(Folder(folders[i]), "textures");
  return folders;
}

/// Finds the file in `folders` that matches the longest suffix of the path `name`.
Resolution search_in(std::span<const Folder> folders, const fs::path& name,
                     const AssetScope& scope) {
  using enum Resolution::Kind;
  std::vector<fs::path> endings{name.filename()};
  for (fs::path rest = name.parent_path(); endings.size() <= most_folders_of_name;
       rest = rest.parent_path()) {
    if (!rest.has_filename() || rest.filename() == ".." || rest.filename() == ".") break;
    endings.push_back(rest.filename() / endings.back());
  }
  for (; !endings.empty(); endings.pop_back()) {
    Resolution best{missing};
    for (const Folder& folder : folders) {
      Resolution next = resolve(folder, endings.back(), scope);
      std::error_code error;
      if (next.kind == ambiguous) return next;
      if (next.kind != found || fs::is_directory(next.end.real, error)) continue;
      if (best.kind == found && best.end.real != next.end.real) {
        return {ambiguous, {}, either(best.end.spelt, next.end.spelt)};
      }
      best = std::move(next);
    }
    if (best.kind == found) return best;
  }
  return {missing};
}

/// Searches for a missing file in the order that docs/untrusted-files.md gives, nearest first.
Resolution search(const Folder& of_referrer, const fs::path& name, const AssetScope& scope) {
  Resolution resolution{Resolution::Kind::missing};
  const auto ends_in = [&](const std::vector<Folder>& folders) {
    resolution = search_in(folders, name, scope);
    return resolution.kind != Resolution::Kind::missing;
  };
  if (ends_in({of_referrer})) return resolution;
  for (const fs::path& folder : scope.model_folders()) {
    if (folder != of_referrer.real && ends_in({{folder, folder}})) return resolution;
  }
  if (ends_in(asset_folders_in(scope.model_folders(), scope))) return resolution;
  ends_in(asset_folders_in(scope.model_parents(), scope));
  return resolution;
}

fs::path report_lookup(const AssetReference& reference, const LoadOptions& options) {
  FoundAsset found;
  // The archive is the only file that this reads, so there is nothing to tell of.
  if (const Archive* archive = archive_holding(reference.referrer, options)) {
    found = archive->find(reference);
    if (!found.warning.empty()) options.warn(found.warning);
    return found.file;
  }
  try {
    if (options.model_bytes && !options.asset_root) {
      throw OutOfScopeError(fmt::format(
          "{} is another file, and a model that is given as bytes has no folder; if you trust "
          "the model, give asset_root the folder that holds its files",
          in_quotes(reference.name)));
    }
    found = find_asset(reference, AssetScope(options));
  } catch (const InputError&) {
    options.on_lookup(reference, options.model, std::nullopt);
    throw;
  }
  if (!found.warning.empty()) options.warn(found.warning);
  options.on_lookup(reference, options.model, found.file);
  options.on_asset(found.file);
  return found.file;
}

}  // namespace

FoundAsset find_asset(const AssetReference& reference, const AssetScope& scope) {
  using enum Resolution::Kind;
  const std::string quoted = in_quotes(reference.name);
  // The system would stop reading at a null character, and so open some other file.
  if (reference.name.empty() || reference.name.find('\0') != std::string::npos) {
    throw InputError(quoted + " is not a file name");
  }
  limits::file_name_bytes.check(reference.name.size());
  std::string with_slashes = reference.name;
  std::ranges::replace(with_slashes, '\\', '/');
  const fs::path name = with_slashes;
  const fs::path& referrer = reference.referrer;
  Folder folder{referrer.has_parent_path() ? referrer.parent_path() : ".",
                scope.real_folder_of(referrer)};

  Resolution resolution = resolve(folder, name, scope);
  // A model that is a link may have its files where it really is.
  if (const std::vector<fs::path>& own = scope.model_folders();
      resolution.kind != found && own.size() == 2 && folder.real == own[0]) {
    if (Resolution there = resolve({own[1], own[1]}, name, scope); there.kind == found) {
      folder = {own[1], own[1]};
      resolution = std::move(there);
    }
  }
  if (resolution.kind == found) {
    const fs::path& file = resolution.end.spelt;
    if (file == folder.spelt / name) return {file};
    return {file, fmt::format("{} was found in another letter case, as {}", quoted,
                              in_quotes(file.lexically_proximate(folder.spelt).native()))};
  }

  const bool is_out_of_scope = resolution.kind == out_of_scope;
  std::string problem = fmt::format("cannot find {} in {}", quoted, folder.spelt.string());
  if (reference.search != AssetSearch::none && resolution.kind != ambiguous) {
    resolution = reference.search == AssetSearch::asset_folders
                     ? search(folder, name, scope)
                     : search_in({&folder, 1}, name.filename(), scope);
    if (const fs::path& file = resolution.end.spelt; resolution.kind == found) {
      return {file, fmt::format("{}; using {}", problem, file.string())};
    }
  }
  if (is_out_of_scope) throw scope.refusal_of(reference.name);
  if (resolution.kind == ambiguous) {
    problem += ": " + resolution.alternatives;
  } else if (!is_utf8(name.native())) {
    problem += ": the name is not UTF-8; save the file that gives it as UTF-8";
  }
  throw InputError(problem);
}

fs::path asset_path(const fs::path& referrer, std::string_view name, const LoadOptions& options) {
  return report_lookup({referrer, std::string(name), AssetSearch::none}, options);
}

fs::path exported_asset_path(const fs::path& referrer, std::string_view name,
                             const LoadOptions& options) {
  const bool is_0_2 = options.revision == ReaderRevision::release_0_2;
  return report_lookup(
      {referrer, std::string(name), is_0_2 ? AssetSearch::beside : AssetSearch::asset_folders},
      options);
}

fs::path identity_of(const fs::path& asset) {
  std::error_code error;
  const fs::path real = fs::canonical(asset, error);
  return error ? asset : real;
}

}  // namespace lambent
