#include "lambent/dataset/sources.hpp"

#include <algorithm>
#include <thread>

#include "lambent/io/asset_path.hpp"

namespace lambent::dataset {
namespace {

namespace fs = std::filesystem;

/// Follows each reference again, and passes its index and the file that it now leads to, if any.
/// It stops when `is_same` says no, and returns whether that never happened.
template <class IsSame>
bool all_sources(const Sources& sources, const BatchModel& model, const LoadOptions& options,
                 const IsSame& is_same) {
  std::vector<std::optional<fs::path>> files{model.file};
  std::map<std::optional<uint32_t>, AssetScope> scopes;
  const auto follow = [&](const Source& source) -> std::optional<fs::path> {
    const auto file_of = [&](uint32_t index) {
      return index < files.size() ? files[index].value_or("") : "";
    };
    try {
      if (!scopes.contains(source.model)) {
        LoadOptions confined = options_for(model, options);
        if (source.model) confined.model = file_of(*source.model);
        scopes.emplace(source.model, confined);
      }
      const AssetReference reference{file_of(source.referrer), source.name, source.search};
      return find_asset(reference, scopes.at(source.model)).file;
    } catch (const InputError&) {
      return std::nullopt;
    }
  };
  for (size_t i = 0; i < sources.size(); ++i) {
    if (i > 0) files.push_back(follow(sources[i]));
    if (!is_same(i, files[i])) return false;
  }
  return !sources.empty();
}

}  // namespace

std::optional<FileStamp> reliable_stamp_of(const fs::path& file) {
  const std::optional<FileStamp> stamp = stamp_of(file);
  if (stamp) {
    std::this_thread::sleep_for(std::chrono::duration<double>(stamp->seconds_until_reliable()));
  }
  return stamp;
}

bool have_same_contents(const Sources& a, const Sources& b) {
  return std::ranges::equal(a, b, [](const Source& x, const Source& y) {
    return x.name == y.name && x.digest == y.digest;
  });
}

LoadOptions options_for(const BatchModel& model, LoadOptions options) {
  if (!model.collection.empty()) options.collection = model.collection;
  options.is_named = model.is_named;
  return options;
}

bool are_untouched(const Sources& sources, const BatchModel& model, const LoadOptions& options) {
  return all_sources(sources, model, options, [&](size_t i, const std::optional<fs::path>& file) {
    return (file ? stamp_of(*file) : std::nullopt) == sources[i].stamp;
  });
}

std::optional<Sources> verify(Sources sources, const BatchModel& model,
                              const LoadOptions& options) {
  const auto is_same = [&](size_t i, const std::optional<fs::path>& file) {
    const std::optional<FileStamp> now = file ? reliable_stamp_of(*file) : std::nullopt;
    const std::optional<FileStamp> then = std::exchange(sources[i].stamp, now);
    return now == then || (file && now && then && now->size == then->size &&
                           digest_of_file(*file) == sources[i].digest);
  };
  if (!all_sources(sources, model, options, is_same)) return std::nullopt;
  return sources;
}

SourceRecorder::SourceRecorder(const fs::path& model, LoadOptions& options) {
  add({}, model);
  options.on_lookup = [this](const AssetReference& reference, const std::optional<fs::path>& owner,
                             const std::optional<fs::path>& found) {
    Source source{.referrer = first_source_of_file_.at(reference.referrer),
                  .name = reference.name,
                  .search = reference.search};
    if (owner) source.model = first_source_of_file_.at(*owner);
    if (!references_.emplace(source.referrer, source.model, source.name, source.search).second) {
      return;
    }
    if (!found) files_.insert(reference.referrer.parent_path() / fs::path(source.name).filename());
    add(std::move(source), found);
  };
}

void SourceRecorder::add(Source source, const std::optional<fs::path>& file) {
  if (file) {
    source.stamp = reliable_stamp_of(*file);
    first_source_of_file_.try_emplace(*file, sources_.size());
    files_.insert(*file);
  }
  sources_.push_back(std::move(source));
  file_of_source_.push_back(file);
}

void SourceRecorder::check_unchanged() const {
  for (size_t i = 0; i < sources_.size(); ++i) {
    const std::optional<fs::path>& file = file_of_source_[i];
    if (file && stamp_of(*file) != sources_[i].stamp) {
      throw InputError(file->string() + ": " + changed_while_loading);
    }
  }
}

Sources SourceRecorder::finish() {
  // A file may have many names, and is read once.
  std::map<fs::path, std::optional<uint64_t>> digests;
  for (size_t i = 0; i < sources_.size(); ++i) {
    const std::optional<fs::path>& file = file_of_source_[i];
    if (!file) continue;
    const auto [entry, is_new] = digests.try_emplace(identity_of(*file));
    if (is_new) entry->second = digest_of_file(*file);
    sources_[i].digest = entry->second;
  }
  check_unchanged();
  return sources_;
}

}  // namespace lambent::dataset
