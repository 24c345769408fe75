#include "lambent/io/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <algorithm>
#include <clocale>

#include "lambent/base/names.hpp"
#include "lambent/io/file.hpp"
#include "lambent/io/limits.hpp"
#include "lambent/io/mesh/words.hpp"

namespace lambent {
namespace {

/// libarchive gives names in the thread's encoding, and none at all if that cannot spell them.
class Utf8Locale {
 public:
  Utf8Locale() : before_(uselocale(utf8())) {}
  ~Utf8Locale() { uselocale(before_); }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;

 private:
  static locale_t utf8() {
    static locale_t locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    return locale;
  }

  locale_t before_;
};

/// A name as the index has it. One that starts at the root, or climbs above it, stays within.
std::string member_name(std::string name) {
  std::ranges::replace(name, '\\', '/');
  std::ranges::replace_if(
      name, [](unsigned char letter) { return letter < ' '; }, '_');
  return (std::filesystem::path("/") / name).lexically_normal().relative_path();
}

/// Steps through an archive's ordinary files. It throws InputError with the reason alone.
class ZipReader {
 public:
  explicit ZipReader(std::string_view bytes) {
    if (!handle_) throw std::bad_alloc();
    archive_read_support_format_zip_seekable(handle_.get());
    if (archive_read_open_memory(handle_.get(), bytes.data(), bytes.size()) != ARCHIVE_OK) {
      throw InputError(Archive::is_zip(bytes) ? "the ZIP archive is cut short or damaged"
                                              : "this is not a ZIP archive");
    }
  }

  bool advance() {
    do {
      const int status = archive_read_next_header(handle_.get(), &entry_);
      if (status == ARCHIVE_EOF) return false;
      if (status < ARCHIVE_WARN) fail();
      limits::archive_members.check(++count_);
    } while (archive_entry_filetype(entry_) != AE_IFREG ||
             archive_entry_pathname(entry_) == nullptr);
    return true;
  }

  std::string name() const {
    const std::string_view stored = archive_entry_pathname(entry_);
    limits::file_name_bytes.check(stored.size());
    return member_name(std::string(stored));
  }
  uint64_t size() const {
    return clamp<int64_t>(archive_entry_size(entry_), 0, limits::file_bytes.most + 1);
  }

  std::string read() {
    if (archive_entry_is_encrypted(entry_) != 0) throw InputError("it needs a password");
    std::string bytes;
    bytes.reserve(size());
    std::array<char, 1 << 16> piece{};
    while (const la_ssize_t count = archive_read_data(handle_.get(), piece.data(), piece.size())) {
      if (count < 0) fail();
      if (bytes.size() + count > size()) throw InputError("it is larger than the archive says");
      bytes.append(piece.data(), count);
    }
    return bytes;
  }

 private:
  [[noreturn]] void fail() const {
    if (archive_errno(handle_.get()) == ENOMEM) throw std::bad_alloc();
    const char* reason = archive_error_string(handle_.get());
    throw InputError("the ZIP archive is damaged or of an unsupported kind: " +
                     in_quotes(reason != nullptr ? reason : ""));
  }

  std::unique_ptr<archive, int (*)(archive*)> handle_{archive_read_new(), archive_read_free};
  archive_entry* entry_ = nullptr;
  uint64_t count_ = 0;
};

bool can_be_listed(std::string_view bytes) {
  try {
    for (ZipReader listing(bytes); listing.advance();) {
    }
    return true;
  } catch (const InputError&) {
    return false;
  }
}

/// Expands an archive and those within it, all under the limits of the outermost.
class Expander {
 public:
  explicit Expander(uint64_t archive_bytes)
      : limit_(limits::expanded_bytes.for_bytes(archive_bytes)) {}

  std::vector<Archive::Member> expand(std::string_view bytes, int depth = 0) {
    for (ZipReader listing(bytes); listing.advance();) {
      limits::archive_members.check(++count_);
      limit_.check(total_ += listing.size());
      limits::file_bytes.check(total_);
    }
    std::vector<Archive::Member> members;
    for (ZipReader reader(bytes); reader.advance();) {
      Archive::Member member{reader.name()};
      // Archives from macOS have such a resource fork for each file.
      if (std::filesystem::path(member.name).filename().native().starts_with("._")) continue;
      try {
        member.bytes = reader.read();
      } catch (const InputError& error) {
        member.problem = error.what();
      }
      if (depth == deepest || extension_of(member.name) != ".zip" || !can_be_listed(member.bytes)) {
        members.push_back(std::move(member));
        continue;
      }
      for (Archive::Member& inner : expand(member.bytes, depth + 1)) {
        inner.name.insert(0, member.name + '/');
        members.push_back(std::move(inner));
      }
    }
    return members;
  }

 private:
  static constexpr int deepest = 2;

  Limit limit_;
  uint64_t total_ = 0;
  uint64_t count_ = 0;
};

std::string folded_file_name(const std::string& name) {
  return in_lower_case(name.substr(name.rfind('/') + 1));
}

/// Sketchfab converts textures and renames them, so that `old oak.tga` becomes `old_oak.tga.png`.
/// This is what both have in common. It is empty for a file that is no picture.
std::string picture_name(const std::string& name) {
  constexpr auto extensions =
      std::to_array<std::string_view>({".bmp", ".dds", ".exr", ".gif", ".jpeg", ".jpg", ".png",
                                       ".psd", ".tga", ".tif", ".tiff", ".webp"});
  const auto is_picture = [&](const std::filesystem::path& file) {
    return std::ranges::count(extensions, extension_of(file)) > 0;
  };
  std::filesystem::path file = folded_file_name(name);
  if (!is_picture(file)) return "";
  while (is_picture(file)) file = file.stem();
  std::string stem = file;
  std::ranges::replace(stem, ' ', '_');
  return stem;
}

/// How many folders two names have in common at their ends, and then at their starts.
std::pair<int, int> likeness(const std::string& a, const std::string& b) {
  const auto shared_slashes = [](auto first, auto last, auto other, auto other_last) {
    return static_cast<int>(
        std::count(first, std::mismatch(first, last, other, other_last).first, '/'));
  };
  const auto folder = [](const std::string& name) {
    return '/' + name.substr(0, name.rfind('/') + 1);
  };
  const std::string x = folder(a);
  const std::string y = folder(b);
  return {shared_slashes(x.rbegin(), x.rend(), y.rbegin(), y.rend()),
          shared_slashes(x.begin(), x.end(), y.begin(), y.end())};
}

}  // namespace

Archive::Archive(std::filesystem::path path, std::string_view bytes)
    : path_(std::move(path)), stored_bytes_(bytes.size()) {
  try {
    const Utf8Locale locale;
    members_ = Expander(bytes.size()).expand(bytes);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path_.string(), error.what()));
  }
  for (size_t i = 0; i < members_.size(); ++i) {
    const std::string& name = members_[i].name;
    by_name_[name] = i;
    by_folded_name_.emplace(in_lower_case(name), i);
    by_file_name_.emplace(folded_file_name(name), i);
    if (std::string picture = picture_name(name); !picture.empty())
      by_picture_name_.emplace(std::move(picture), i);
  }
}

bool Archive::holds(const std::filesystem::path& file) const {
  return file.native().starts_with(path_.native() + '/');
}

std::string Archive::name_of(const std::filesystem::path& file) const {
  return file.native().substr(path_.native().size() + 1);
}

std::string_view Archive::bytes_of(const std::filesystem::path& file) const {
  const auto found = by_name_.find(name_of(file));
  const std::string problem =
      found == by_name_.end() ? "the archive has no such file" : members_[found->second].problem;
  if (!problem.empty()) throw InputError(fmt::format("cannot read {}: {}", file.string(), problem));
  return members_[found->second].bytes;
}

// Throws if several match equally well and differ. Of very many, only the first are compared.
const Archive::Member* Archive::best_match(const Index& index, const std::string& key,
                                           const std::string& wanted) const {
  constexpr int most_compared = 256;
  const Member* best = nullptr;
  const Member* rival = nullptr;
  std::pair<int, int> best_likeness{-1, -1};
  auto [next, end] = index.equal_range(key);
  for (int i = 0; next != end && i < most_compared; ++next, ++i) {
    const Member& member = members_[next->second];
    const std::pair<int, int> its = likeness(in_lower_case(member.name), wanted);
    if (its > best_likeness) {
      best = &member;
      rival = nullptr;
      best_likeness = its;
    } else if (its == best_likeness && rival == nullptr && member.bytes != best->bytes) {
      rival = &member;
    }
  }
  if (next != end) rival = &members_[next->second];
  if (rival == nullptr) return best;
  throw InputError(
      fmt::format("it could mean {} or {}", in_quotes(best->name), in_quotes(rival->name)));
}

FoundAsset Archive::find(const AssetReference& reference) const {
  limits::file_name_bytes.check(reference.name.size());
  const std::string name = member_name(
      std::filesystem::path(name_of(reference.referrer)).parent_path() / reference.name);
  if (by_name_.contains(name)) return {path_ / name};

  const std::string quoted = in_quotes(reference.name);
  const std::string problem = fmt::format("cannot find {} in {}", quoted, path_.string());
  const std::string folded = in_lower_case(name);
  const Member* found = nullptr;
  try {
    if (const Member* member = best_match(by_folded_name_, folded, folded)) {
      return {path_ / member->name, fmt::format("{} was found in another letter case, as {}",
                                                quoted, in_quotes(member->name))};
    }
    if (reference.search != AssetSearch::none) {
      found = best_match(by_file_name_, folded_file_name(name), folded);
      if (found == nullptr) found = best_match(by_picture_name_, picture_name(name), folded);
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", problem, error.what()));
  }
  if (found == nullptr) throw InputError(problem);
  return {path_ / found->name, fmt::format("{}; using {}", problem, in_quotes(found->name))};
}

const Archive* archive_holding(const std::filesystem::path& file, const LoadOptions& options) {
  const auto holds_file = [&](const auto& archive) { return archive->holds(file); };
  const auto found = std::find_if(options.archives.rbegin(), options.archives.rend(), holds_file);
  return found == options.archives.rend() ? nullptr : found->get();
}

}  // namespace lambent
