#include "lambent/dataset/batch_folder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "lambent/base/names.hpp"
#include "lambent/dataset/model_folder.hpp"
#include "lambent/dataset/text.hpp"
#include "lambent/io/file.hpp"
#include "lambent/io/output_file.hpp"

namespace lambent::dataset {
namespace {

namespace fs = std::filesystem;

std::unordered_set<std::string> model_folders_in(const fs::path& folder) {
  std::unordered_set<std::string> names;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    std::string name = entry.path().filename();
    if (entry.is_directory(error) && (is_model_id(name) || has_record(entry)))
      names.insert(std::move(name));
  }
  return names;
}

/// A folder that is refused gets no lock file either, so the user's files are looked for first.
fs::path make_folder(const fs::path& folder) {
  if (!BatchFile::read(folder)) Manifest(folder).read();
  if (std::error_code error; !fs::create_directories(folder, error) && error) {
    throw InputError(fmt::format("cannot make {}: {}", folder.string(), error.message()));
  }
  return fs::canonical(folder);
}

/// JSON can hold only such a root. Any folder around the models will do.
fs::path nearest_utf8_folder(fs::path folder) {
  while (as_utf8(folder) != folder.native()) folder = folder.parent_path();
  return folder;
}

/// The options that decide where pictures go. A sample cannot be added to, so its formats are among
/// them.
OptionTexts storage_options(const BatchPlan& plan, FolderNaming naming) {
  OptionTexts options;
  if (naming != FolderNaming::path) {
    options["--name-by"] = folder_naming_names.at(static_cast<size_t>(naming));
  }
  if (plan.job.tar) {
    const std::vector<std::string>& listed = plan.recipe.outputs.formats;
    const std::set<std::string> formats(listed.begin(), listed.end());
    options["--tar"] = fmt::format("with --format {}", fmt::join(formats, ", "));
  }
  return options;
}

}  // namespace

bool is_batch_of_0_2(const fs::path& folder) {
  const std::optional<BatchFile> file = BatchFile::read(folder);
  return file && file->is_begun_by_0_2 && !model_folders_in(folder).empty();
}

BatchFolder::BatchFolder(const BatchPlan& plan, BatchFile wanted, const BatchInputs& inputs)
    : plan_(plan),
      naming_(plan.job.name_by.value_or(FolderNaming::path)),
      path_(make_folder(plan.job.out)),
      manifest_(plan.job.out),
      lock_(path_),
      file_(std::move(wanted)),
      book_(path_),
      tars_(plan, lock_) {
  file_.options.merge(storage_options(plan, naming_));
  check_writable(manifest_.path());
  const std::lock_guard lock(lock_);
  const std::optional<bool> has_other_jobs = lock_.join();
  tars_.catch_up();
  // Without locks, another job can make `batch.json` between the look and the write.
  if (!join_or_begin(inputs, has_other_jobs)) join_or_begin(inputs, has_other_jobs);
  remove_abandoned_writes_in(path_);
  if (plan.job.tar) tars_.check(is_alone(has_other_jobs));
}

// Where the file system cannot tell, only a job with `--shard` expects others.
bool BatchFolder::is_alone(std::optional<bool> has_other_jobs) const {
  return !has_other_jobs.value_or(plan_.job.shard.count > 1);
}

bool BatchFolder::join_or_begin(const BatchInputs& inputs, std::optional<bool> has_other_jobs) {
  const fs::path path = plan_.job.out / batch_file_name;
  const std::optional<BatchFile> found = BatchFile::read(plan_.job.out);
  FolderNames folders = model_folders_in(path_);
  folders.merge(tars_.folders());
  const bool has_pictures = !folders.empty();
  // A run that made nothing, and has ended, does not fix the options for the next.
  const bool is_bound = has_pictures || (found && has_other_jobs.value_or(true));
  bool are_pictures_current = false;
  if (found && is_bound) {
    const bool has_same_map =
        found->environment_digest.empty() || found->environment_digest == file_.environment_digest;
    std::string difference = found->difference_from(file_);
    if (difference.empty() && !has_same_map && has_other_jobs == true) {
      difference = "another environment map of that name, by a job that is still running";
    }
    if (!difference.empty()) {
      throw InputError(
          fmt::format("{}: its pictures {} made with {}; choose another --out, or "
                      "remove that folder",
                      path.string(), has_pictures ? "were" : "are being", difference));
    }
    are_pictures_current = has_same_map;
    if (canonical(found->options) == file_.options) file_.options = found->options;
  }
  if (naming_ != FolderNaming::path) open_name_book(folders, is_alone(has_other_jobs));
  file_.names = {nearest_utf8_folder(inputs.common_folder)};
  if (is_bound) {
    file_.names = names_of_earlier_runs(found, inputs);
    follow_move(found, inputs, folders);
  }
  file_.names.naming = naming_;
  file_.root_from_here = file_.names.root.lexically_relative(path_);

  if (found && found->text() == file_.text()) return true;
  // If the manifest is the user's, the run is refused here, before any change.
  ManifestLines lines = manifest_.read();
  // A model gets its line back when its own record has been checked.
  const auto is_ok = [](const auto& entry) { return entry.second.is_ok; };
  if (!are_pictures_current && std::erase_if(lines, is_ok) > 0) manifest_.write(lines);
  OutputFile output(path);
  output.write(file_.text());
  if (!found) return output.commit_if_absent();
  output.commit();
  return true;
}

ModelNames BatchFolder::names_of_earlier_runs(const std::optional<BatchFile>& found,
                                              const BatchInputs& inputs) const {
  if (found && !found->names.root.empty()) return found->names;
  // Then only the manifest can tell where the models were.
  fs::path root;
  for (const auto& [id, line] : manifest_.read()) {
    const fs::path model = line.model;
    if (!line.is_ok || !model.is_absolute()) continue;
    if (found) {
      root = common_folder(root, model.parent_path());
    } else if (const std::optional<fs::path> exact = root_behind(model, id)) {
      return {*exact};
    }
  }
  if (root.empty()) root = nearest_utf8_folder(inputs.common_folder);
  return {root, found && found->is_begun_by_0_2 ? root : ""};
}

void BatchFolder::open_name_book(const FolderNames& folders, bool is_only_job) {
  book_.catch_up();
  // A claim that has led to no pictures ends with its job.
  if (is_only_job) book_.keep_only(folders);
  // If the book is lost, the records and the indexes still tell whose the pictures are.
  std::vector<FolderClaim> recovered;
  for (const std::string& folder : folders) {
    if (book_.owner_of(folder) != nullptr) continue;
    const std::optional<PackedModel> packed = tars_.find(folder);
    const std::string key =
        packed ? packed->sample.key : ModelFolder(plan_, {.folder = folder}).recorded_key();
    if (!key.empty() && book_.claim_of(key) == nullptr) recovered.push_back({key, folder});
  }
  book_.add(recovered);
}

bool BatchFolder::has_same_contents(BatchModel model) const {
  if (const FolderClaim* claim = book_.claim_of(model.key)) model.folder = claim->folder;
  if (const std::optional<PackedModel> packed = tars_.find(model.folder)) {
    return verify(packed->sample.sources, model, plan_.job.load).has_value();
  }
  const ModelFolder folder(plan_, model);
  if (const std::optional<bool> is_same = folder.has_same_sources()) return *is_same;
  try {
    return has_bounds(folder.path() / transforms_name,
                      bounds_in_0_2(model.file, options_for(model, plan_.job.load)))
        .value_or(false);
  } catch (const InputError&) {
    return false;
  }
}

void BatchFolder::follow_move(const std::optional<BatchFile>& found, const BatchInputs& inputs,
                              const FolderNames& folders) {
  RenderedModels rendered{
      .names = file_.names,
      .has_same_contents = std::bind_front(&BatchFolder::has_same_contents, this)};
  for (const std::string& folder : folders) {
    const FolderClaim* owner = book_.owner_of(folder);
    rendered.ids.insert(owner != nullptr ? file_.names.with_key(owner->key).id : folder);
  }
  for (const auto& [id, line] : manifest_.read()) {
    if (line.is_ok) rendered.files.emplace_back(line.model);
  }
  if (found && !found->root_from_here.empty()) {
    rendered.root_beside_output =
        (path_ / found->root_from_here / "").lexically_normal().parent_path();
  }
  file_.names.root = find_root(rendered, inputs.models);
}

void BatchFolder::name(BatchInputs& inputs) {
  for (ModelReport& report : inputs.left_out) {
    report.model = file_.names.named(report.model);
    report.model.folder = report.model.id;  // `chair.fbx` must not point to `chair.obj`'s pictures.
  }
  for (BatchModel& model : inputs.models) model = file_.names.named(std::move(model));
  keep_first_paths(inputs.models);
  const std::lock_guard lock(lock_);
  if (naming_ == FolderNaming::stem) claim_stems(inputs.models);
  for (BatchModel& model : inputs.models) recall_hash(model);
}

// Through a linked folder, a model has several paths. It keeps the one that it was rendered by.
void BatchFolder::keep_first_paths(std::vector<BatchModel>& models) const {
  ManifestLines unnamed = manifest_.read();
  std::vector<BatchModel*> unknown;
  for (BatchModel& model : models) {
    if (unnamed.erase(model.id) == 0) unknown.push_back(&model);
  }
  if (unknown.empty()) return;

  const auto real = [](const fs::path& file) {
    std::error_code error;
    return fs::weakly_canonical(file.parent_path(), error) / file.filename();
  };
  std::map<fs::path, fs::path> first_paths;
  for (const auto& [id, line] : unnamed) {
    if (line.is_ok && file_.names.named({line.model}).id == id) {
      first_paths.emplace(real(line.model), line.model);
    }
  }
  if (first_paths.empty()) return;
  for (BatchModel* model : unknown) {
    if (const auto first = first_paths.find(real(model->file)); first != first_paths.end()) {
      *model = file_.names.named(
          {.file = first->second, .collection = model->collection, .is_named = model->is_named});
    }
  }
}

void BatchFolder::claim_stems(const std::vector<BatchModel>& models) {
  const auto clash = [&](const fs::path& first, const BatchModel& second) {
    return InputError(fmt::format(
        "{} and {} would share the folder {}; rename one, or choose --name-by path or sha256",
        first.string(), second.file.string(), (plan_.job.out / second.folder).string()));
  };
  book_.catch_up();
  std::unordered_map<std::string_view, const BatchModel*> by_folder;
  std::vector<FolderClaim> claims;
  for (const BatchModel& model : models) {
    const auto [first, is_new] = by_folder.emplace(model.folder, &model);
    if (!is_new) throw clash(first->second->file, model);
    const FolderClaim* owner = book_.owner_of(model.folder);
    if (owner == nullptr) {
      claims.push_back({model.key, model.folder});
    } else if (owner->key != model.key) {
      throw clash(file_.names.with_key(owner->key).file, model);
    }
  }
  book_.add(claims);
}

void BatchFolder::recall_hash(BatchModel& model) const {
  const FolderClaim* claim = book_.claim_of(model.key);
  if (naming_ != FolderNaming::sha256 || claim == nullptr) return;
  model.folder = claim->folder;
  model.hashed_stamp = claim->stamp;
}

bool BatchFolder::is_owner(const BatchModel& model) const {
  const FolderClaim* owner = book_.owner_of(model.folder);
  return naming_ == FolderNaming::path || (owner != nullptr && owner->key == model.key);
}

std::optional<BatchModel> BatchFolder::claim(const BatchModel& model,
                                             const std::string& lapsed_key) {
  const std::lock_guard lock(lock_);
  book_.catch_up();
  const FolderClaim* former = book_.claim_of(model.key);
  if (former != nullptr && former->is_owner && former->folder != model.folder) {
    tars_.drop(former->folder);
    ModelFolder(plan_, {.folder = former->folder}).discard();
  }

  std::optional<BatchModel> other;
  const FolderClaim* owner = book_.owner_of(model.folder);
  if (owner != nullptr && owner->key != model.key && owner->key != lapsed_key) {
    other = file_.names.with_key(owner->key);
    recall_hash(*other);
  }
  const FolderClaim wanted{model.key, model.folder, model.hashed_stamp, /*is_owner=*/!other};
  if (former == nullptr || *former != wanted) book_.add({&wanted, 1});
  return other;
}

size_t BatchFolder::reserve(std::vector<BatchModel>& models) {
  const std::lock_guard lock(lock_);
  return plan_.job.tar ? tars_.reserve(models) : 0;
}

bool BatchFolder::has_pictures_in(const std::string& folder) const {
  if (plan_.job.tar) return tars_.contains(folder);
  std::error_code error;
  return fs::exists(path_ / folder / transforms_name, error) || error;
}

bool BatchFolder::is_finished(const std::string& folder) const {
  const std::lock_guard lock(lock_);
  return has_pictures_in(folder);
}

std::optional<PackedModel> BatchFolder::find_packed(const std::string& folder) const {
  if (!plan_.job.tar) return std::nullopt;
  const std::lock_guard lock(lock_);
  return tars_.find(folder);
}

std::optional<ModelReport> BatchFolder::renew_or_drop_sample(
    const BatchModel& model, const std::optional<Sources>& sources) {
  const std::lock_guard lock(lock_);
  if (sources) {
    tars_.renew(model, *sources);
  } else {
    tars_.drop(model.folder);
  }
  const std::optional<PackedModel> packed = tars_.find(model.folder);
  return packed ? std::optional(packed->report(model)) : std::nullopt;
}

void BatchFolder::open_manifest(std::span<const ModelReport> decided,
                                std::span<const BatchModel> pending) {
  const std::lock_guard lock(lock_);
  tars_.catch_up();
  ManifestLines lines = manifest_.read();
  for (const BatchModel& model : pending) lines.erase(model.id);
  for (const ModelReport& report : decided) lines.erase(report.model.id);
  std::erase_if(lines, [&](const auto& entry) {
    const ManifestLine& line = entry.second;
    // A folder that can now be searched has lines for its models instead.
    if (!line.is_ok) return access((line.model + "/.").c_str(), R_OK | X_OK) == 0;
    return !has_pictures_in(line.folder);
  });
  for (const ModelReport& report : decided) lines[report.model.id] = ManifestLine::of(report);
  manifest_.write(lines);
}

void BatchFolder::record(const ModelReport& report) const {
  const std::lock_guard lock(lock_);
  manifest_.append(report);
}

void BatchFolder::close(const std::function<bool()>& should_stop) {
  const std::lock_guard lock(lock_);
  if (plan_.job.tar) tars_.close(is_alone(lock_.leave()), should_stop);
  // A million lines take seconds to sort, and the manifest is valid unsorted.
  if (should_stop()) return;
  ManifestLines lines = manifest_.read();
  // Mending a shard may have shown that a sample is damaged.
  std::erase_if(lines, [&](const auto& entry) {
    return !entry.second.tar.empty() && !tars_.contains(entry.second.folder);
  });
  manifest_.write(lines);
}

}  // namespace lambent::dataset
