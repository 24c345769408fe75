// The folder that a batch writes to. Several jobs with the same options may share it.
#pragma once

#include "lambent/dataset/batch_file.hpp"
#include "lambent/dataset/manifest.hpp"
#include "lambent/dataset/name_book.hpp"
#include "lambent/dataset/tar/tar_store.hpp"

namespace lambent::dataset {

/// Whether the folder has pictures of a batch that release 0.2 began. Throws InputError if its
/// `batch.json` is not a batch's.
bool is_batch_of_0_2(const std::filesystem::path& folder);

class BatchFolder {
 public:
  /// Makes the folder, and joins the batch that is in it or begins one. `wanted` has this run's
  /// options. Throws InputError, with nothing changed, if the folder is taken by a batch with other
  /// options, or if it has a `batch.json` or a `manifest.jsonl` that is not a batch's.
  BatchFolder(const BatchPlan& plan, BatchFile wanted, const BatchInputs& inputs);

  /// Gives each model its key and its folder, which for `sha256` is the one that it last had.
  /// Throws InputError if two models have one stem.
  void name(BatchInputs& inputs);
  /// As `TarStore::reserve`. Jobs that write no shards can share models.
  size_t reserve(std::vector<BatchModel>& models);
  const std::filesystem::path& manifest_path() const { return manifest_.path(); }

  // These two take no lock, so they are for the time before rendering begins.
  bool is_owner(const BatchModel& model) const;
  TarStore& tars() { return tars_; }

  /// Gives a model the folder that its SHA-256 names, and removes the pictures in one that it had
  /// before. If a model other than that of `lapsed_key` has the folder, it returns that model.
  std::optional<BatchModel> claim(const BatchModel& model, const std::string& lapsed_key = "");
  bool is_finished(const std::string& folder) const;
  std::optional<PackedModel> find_packed(const std::string& folder) const;
  /// With `sources`, which the model's sample has been found to fit, it keeps the sample and
  /// returns its report.
  std::optional<ModelReport> renew_or_drop_sample(const BatchModel& model,
                                                  const std::optional<Sources>& sources);

  /// Puts the lines of `decided` into the manifest. It takes out those of `pending`, and any other
  /// that no longer holds.
  void open_manifest(std::span<const ModelReport> decided, std::span<const BatchModel> pending);
  /// Adds a line at once, so that it outlasts a crash.
  void record(const ModelReport& report) const;
  /// Call it last. It seals the shards and, unless it is stopped, sorts the manifest and keeps only
  /// the last line of each model.
  void close(const std::function<bool()>& should_stop);

 private:
  using FolderNames = std::unordered_set<std::string>;

  bool is_alone(std::optional<bool> has_other_jobs) const;
  ModelNames names_of_earlier_runs(const std::optional<BatchFile>& found,
                                   const BatchInputs& inputs) const;
  void open_name_book(const FolderNames& folders, bool is_only_job);
  bool has_same_contents(BatchModel model) const;
  void follow_move(const std::optional<BatchFile>& found, const BatchInputs& inputs,
                   const FolderNames& folders);
  /// Writes `batch.json`. Returns false if another job has made it meanwhile.
  bool join_or_begin(const BatchInputs& inputs, std::optional<bool> has_other_jobs);
  void keep_first_paths(std::vector<BatchModel>& models) const;
  void claim_stems(const std::vector<BatchModel>& models);
  /// For `sha256`: gives it the folder and the stamp that the name book has.
  void recall_hash(BatchModel& model) const;
  bool has_pictures_in(const std::string& folder) const;

  const BatchPlan& plan_;
  FolderNaming naming_;
  std::filesystem::path path_;  ///< With links resolved.
  Manifest manifest_;
  FolderLock lock_;
  BatchFile file_;
  NameBook book_;
  TarStore tars_;
};

}  // namespace lambent::dataset
