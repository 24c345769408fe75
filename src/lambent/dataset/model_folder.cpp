#include "lambent/dataset/model_folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>

#include "lambent/base/digest.hpp"
#include "lambent/dataset/relative_names.hpp"
#include "lambent/io/file.hpp"
#include "lambent/io/image/image_file.hpp"
#include "lambent/io/json/json_value.hpp"
#include "lambent/io/load_scene.hpp"
#include "lambent/io/output_file.hpp"

namespace lambent::dataset {

// The names of these fields are part of the format. The batch's `version` is that of its records.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WrittenFile, size, digest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ModelProgress, files, faults)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ModelRecord, key, options, sources, warnings, notes, progress)

namespace {

namespace fs = std::filesystem;

/// None if it is missing or damaged. Progress that a crash has cut short is left out.
std::optional<ModelRecord> read_record(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  const auto next = [&] { return Json::from_cbor(stream, /*strict=*/false); };
  const auto has_more = [&] { return stream.peek() != std::ifstream::traits_type::eof(); };
  std::optional<ModelRecord> record;
  try {
    if (has_more()) record = next().get<ModelRecord>();
    while (record && has_more()) record->progress.add(next().get<ModelProgress>());
  } catch (const Json::exception&) {
    // What was read before the damage still holds.
  }
  // The batch removes the files that are named here, so none may lie in another folder.
  if (record) {
    std::erase_if(record->progress.files,
                  [](const auto& entry) { return !is_safe_relative_name(entry.first); });
  }
  return record;
}

/// Whether a picture or a JSON file is complete, and not cut short.
bool looks_whole(const fs::path& file) {
  try {
    const std::string bytes = read_file(file);
    const std::string extension = extension_of(file);
    // Decoding a PNG takes about as long as a GPU does to render it.
    if (extension == ".png") return bytes.ends_with("IEND\xae\x42\x60\x82");
    if (extension == ".json") return JsonValue::parse(bytes).is_object();
    decode_image(bytes);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

std::optional<WrittenFile> read_back(const fs::path& file) {
  const std::optional<FileStamp> stamp = stamp_of(file);
  const std::optional<uint64_t> digest = digest_of_file(file);
  return stamp && digest ? std::optional(WrittenFile{stamp->size, *digest}) : std::nullopt;
}

[[noreturn]] void refuse(const fs::path& path) {
  throw InputError(path.string() + " is in the way, and no record says that this batch wrote it; " +
                   "move it away to have the model rendered");
}

/// Returns whether it is new.
bool make_directory(const fs::path& path) {
  std::error_code error;
  const bool is_new = fs::create_directories(path, error);
  if (error) throw SystemError(fmt::format("cannot make {}: {}", path.string(), error.message()));
  return is_new;
}

/// Such as "views 0, 3 are empty: ...".
std::vector<std::string> warnings_of(const std::map<uint32_t, ViewFault>& faults) {
  constexpr size_t most_listed = 24;
  constexpr std::array<std::string_view, 4> meanings{
      "", "empty: no part of the model is seen", "black: next to no light comes from the model",
      "blown out: most of the model is too bright to show"};
  std::map<ViewFault, std::vector<uint32_t>> views_with;
  for (const auto& [view, fault] : faults) views_with[fault].push_back(view);
  std::vector<std::string> warnings;
  for (auto& [fault, views] : views_with) {
    const size_t count = views.size();
    views.resize(std::min(count, most_listed));
    warnings.push_back(fmt::format(
        "{} {}{} {} {}", count == 1 ? "view" : "views", fmt::join(views, ", "),
        count > most_listed ? fmt::format(" and {} more", count - most_listed) : "",
        count == 1 ? "is" : "are", meanings[static_cast<size_t>(fault) % meanings.size()]));
  }
  return warnings;
}

}  // namespace

void ModelProgress::add(const ModelProgress& later) {
  for (const auto& [name, file] : later.files) files[name] = file;
  for (const auto& [view, fault] : later.faults) faults[view] = fault;
}

ModelFolder::ModelFolder(const BatchPlan& plan, BatchModel model)
    : plan_(&plan),
      model_(std::move(model)),
      path_(plan.job.out / model_.folder),
      record_stamp_(stamp_of(path_ / record_name)) {
  if (!record_stamp_) return;
  if (std::optional<ModelRecord> record = read_record(path_ / record_name)) {
    record_ = std::move(*record);
    return;
  }
  // Even a damaged record shows that the folder is the batch's.
  for (const std::string& name : plan.all_files()) record_.progress.files[name];
}

// The record is written after each file, so a later change shows in the file's ctime, which no
// program can set.
bool ModelFolder::is_untouched(const std::string& name, const WrittenFile& written) const {
  const std::optional<FileStamp> stamp = stamp_of(path_ / name);
  return stamp && record_stamp_ && stamp->size == written.size &&
         stamp->changed <= record_stamp_->modified;
}

bool ModelFolder::has_all(const FileNames& names) const {
  return std::ranges::all_of(names, [&](const std::string& name) {
    const auto entry = record_.progress.files.find(name);
    return entry != record_.progress.files.end() && entry->second;
  });
}

bool ModelFolder::has_same_options() const {
  return canonical(record_.options) == plan_->record_options;
}

bool ModelFolder::is_complete() const {
  return has_all(plan_->files_of_model) && missing_views().empty();
}

std::vector<uint32_t> ModelFolder::missing_views() const {
  std::vector<uint32_t> views;
  for (uint32_t view = 0; view < plan_->files_of_view.size(); ++view) {
    if (!has_all(plan_->files_of_view[view])) views.push_back(view);
  }
  return views;
}

bool ModelFolder::is_done_by_stamps() const {
  const auto is_as_recorded = [&](const auto& entry) {
    return !entry.second || is_untouched(entry.first, *entry.second);
  };
  return has_same_options() && is_complete() &&
         are_untouched(record_.sources, model_, plan_->job.load) &&
         std::ranges::all_of(record_.progress.files, is_as_recorded);
}

std::optional<bool> ModelFolder::has_same_sources() const {
  if (record_.sources.empty()) return std::nullopt;
  return verify(record_.sources, model_, plan_->job.load).has_value();
}

void ModelFolder::start_over() {
  for (auto& [name, written] : record_.progress.files) written.reset();
  record_.progress.faults.clear();
}

void ModelFolder::inspect() {
  if (!record_stamp_) return;
  // The name book rules this out, unless the file system lacks locks or ignores letter case.
  if (model_.naming == FolderNaming::stem && !record_.key.empty() && record_.key != model_.key) {
    throw InputError(fmt::format("{} has the pictures of {}; choose another --name-by",
                                 path_.string(), record_.key));
  }
  record_.key = model_.key;
  std::optional<Sources> sources = verify(record_.sources, model_, plan_->job.load);
  if (!sources || !has_same_options()) start_over();
  // Pictures are sure to be on the disk only once their model is finished.
  const bool was_finished = is_complete();
  for (auto& [name, written] : record_.progress.files) {
    if (written && !(was_finished && is_untouched(name, *written)) &&
        digest_of_file(path_ / name) != written->digest) {
      written.reset();
    }
  }
  if (sources) record_.sources = *sources;
  if (is_complete()) return;

  std::error_code error;
  record_.progress.files[transforms_name].reset();
  fs::remove(path_ / transforms_name, error);
  // A side file may only be out of reach for now, so then the pictures stay until there are others.
  if (sources || record_.sources.empty()) return;
  const std::optional<uint64_t> digest = digest_of_file(model_.file);
  if (digest && digest != record_.sources[0].digest) remove_unfinished_files();
}

void ModelFolder::adopt_files(int64_t time) {
  for (const std::string& name : plan_->all_files()) {
    const std::optional<FileStamp> stamp = stamp_of(path_ / name);
    if (!stamp || record_.progress.files.contains(name)) continue;
    if (stamp->modified >= time && looks_whole(path_ / name)) {
      record_.progress.files[name] = read_back(path_ / name);
    } else if (is_of_0_2()) {
      record_.progress.files[name].reset();
    }
  }
  if (!is_complete()) record_.progress.files[transforms_name].reset();
}

void ModelFolder::begin(Sources sources, const ModelReport& report) {
  // Otherwise the folder would be named after other bytes.
  if (model_.hashed_stamp && model_.hashed_stamp != sources.at(0).stamp) {
    throw InputError(model_.file.string() + ": " + changed_while_loading);
  }
  if (!is_of_0_2() && !have_same_contents(sources, record_.sources)) start_over();
  record_ = {model_.key,      plan_->record_options, std::move(sources),
             report.warnings, report.notes,          std::move(record_.progress)};

  std::error_code error;
  const bool is_new = !fs::exists(path_, error);
  if (!is_new && !fs::is_directory(path_, error)) refuse(path_);
  // Another job that has the same model may have begun on it meanwhile.
  const auto is_claimed_by_now = [&](const std::string& name) {
    return read_record(path_ / record_name).value_or(ModelRecord{}).progress.files.contains(name);
  };
  for (const std::string& name : plan_->all_files()) {
    const bool is_unrecorded = record_.progress.files.try_emplace(name).second;
    if (is_new) continue;
    if (const std::optional<fs::path> obstacle = obstacle_to(path_, name)) refuse(*obstacle);
    const fs::file_status status = fs::symlink_status(path_ / name, error);
    if (fs::is_directory(status) ||
        (is_unrecorded && fs::exists(status) && !is_claimed_by_now(name))) {
      refuse(path_ / name);
    }
  }
}

ModelReport ModelFolder::report() const {
  ModelReport report{.model = model_, .warnings = record_.warnings, .notes = record_.notes};
  std::ranges::move(warnings_of(record_.progress.faults), std::back_inserter(report.warnings));
  return report;
}

void ModelFolder::remove_own_file(const fs::path& name) const {
  // What lies behind a link is not the batch's.
  if (obstacle_to(path_, name)) return;
  std::error_code error;
  if (!fs::remove(path_ / name, error) && error) {
    throw SystemError(
        fmt::format("cannot remove {}: {}", (path_ / name).string(), error.message()));
  }
  // Its subfolders go with it, unless they hold something else.
  for (fs::path folder = name.parent_path();
       !folder.empty() && fs::remove(path_ / folder, error);) {
    folder = folder.parent_path();
  }
}

void ModelFolder::remove_unfinished_files() const {
  for (const auto& [name, written] : record_.progress.files) {
    if (!written) remove_own_file(name);
  }
}

void ModelFolder::discard() {
  if (!record_stamp_) return;
  start_over();
  if (record_.progress.files.contains(transforms_name)) remove_own_file(transforms_name);
  remove_unfinished_files();
  remove_abandoned_writes_in(path_);
  remove_own_file(record_name);
  rmdir(path_.c_str());
}

// A write would follow it.
void ModelFolder::remove_if_link(const std::string& name) const {
  if (std::error_code error; fs::is_symlink(path_ / name, error)) fs::remove(path_ / name, error);
}

void ModelFolder::write_own_file(const std::string& name, std::string_view bytes) const {
  remove_if_link(name);
  write_file(path_ / name, bytes);
}

// The folder is made only for the first picture, so that a model that fails leaves none.
void ModelFolder::claim() {
  const std::lock_guard lock(mutex_);
  if (is_claimed_) return;
  if (!make_directory(path_)) {
    remove_own_file(transforms_name);
    remove_unfinished_files();
    remove_abandoned_writes_in(path_);
  }
  // What other options made is gone, and its names are free again.
  const FileNames names = plan_->all_files();
  const std::set<std::string> planned(names.begin(), names.end());
  std::erase_if(record_.progress.files,
                [&](const auto& entry) { return !entry.second && !planned.contains(entry.first); });
  write_own_file(record_name, cbor_of(record_));

  std::set<fs::path> subfolders;
  for (const std::string& text : names) {
    const fs::path name = text;
    if (!name.has_parent_path() || !subfolders.insert(name.parent_path()).second) continue;
    if (const std::optional<fs::path> obstacle = obstacle_to(path_, name)) refuse(*obstacle);
    const fs::path subfolder = path_ / name.parent_path();
    if (!make_directory(subfolder)) remove_abandoned_writes_in(subfolder);
  }
  is_claimed_ = true;
}

ModelProgress ModelFolder::progress_of(const FileNames& names) const {
  ModelProgress progress;
  for (const std::string& name : names) progress.files[name] = read_back(path_ / name);
  return progress;
}

void ModelFolder::add_view(uint32_t view, ViewFault fault, const std::function<void()>& write) {
  claim();
  for (const std::string& name : plan_->files_of_view[view]) remove_if_link(name);
  {
    const DeferredSync until_finished;
    write();
  }
  ModelProgress progress = progress_of(plan_->files_of_view[view]);
  if (fault != ViewFault::none) progress.faults[view] = fault;
  const std::lock_guard lock(mutex_);
  record_.progress.add(progress);
  append_to_file(path_ / record_name, cbor_of(progress));
}

void ModelFolder::finish(const std::vector<std::pair<std::string, std::string>>& files) {
  for (const auto& [name, written] : record_.progress.files) {
    if (written && !files.empty()) sync_file(path_ / name);
  }
  for (const auto& [name, bytes] : files) {
    claim();
    write_own_file(name, bytes);
    Digest digest;
    digest.add(std::as_bytes(std::span(bytes)));
    record_.progress.files[name] = WrittenFile{bytes.size(), digest.value()};
  }
  write_own_file(record_name, cbor_of(record_));
}

bool has_record(const fs::path& folder) { return stamp_of(folder / record_name).has_value(); }

int64_t last_modification(const std::set<fs::path>& files) {
  const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
  int64_t last = INT64_MIN;
  for (const fs::path& file : files) {
    const std::optional<FileStamp> stamp = stamp_of(file);
    if (!stamp || is_directory(file)) continue;
    last = max(last, stamp->modified <= now.count() ? stamp->modified : stamp->changed);
  }
  return last;
}

WorldBounds bounds_in_0_2(const fs::path& model, LoadOptions options) {
  options.revision = ReaderRevision::release_0_2;
  return vertex_bounds(load_scene(model, options));
}

std::optional<bool> has_bounds(const fs::path& transforms, const WorldBounds& bounds) {
  const auto point = [](const JsonValue& value) {
    const auto [x, y, z] = value.numbers<3>();
    return Vec3d{x, y, z};
  };
  try {
    const JsonValue root = JsonValue::parse(read_file(transforms));
    const std::optional<JsonValue> corners = root.find("bounds");
    if (!corners || corners->size() != 2) return bounds.empty();
    const double scale = root.at("normalization").at("scale").number();
    const Vec3d offset = point(root.at("normalization").at("offset"));
    const double error = length(bounds.low * scale + offset - point((*corners)[0])) +
                         length(bounds.high * scale + offset - point((*corners)[1]));
    return error <= 1e-4 * scale * length(bounds.size());
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace lambent::dataset
