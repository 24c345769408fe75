// What became of each of a batch's models.
#pragma once

#include "lambent/dataset/batch_plan.hpp"
#include "lambent/dataset/inputs.hpp"

namespace lambent::dataset {

struct ManifestLine {
  std::string text;
  std::string model;
  std::string id;
  std::string folder;
  std::string tar;  ///< Empty unless the model is in a shard.
  bool is_ok = false;

  static ManifestLine of(const ModelReport& report);
};

/// By each model's id.
using ManifestLines = std::map<std::string, ManifestLine>;

struct ManifestSample {
  std::vector<ManifestLine> lines;
  size_t total = 0;  ///< Of the lines that they were chosen from.
};

/// `manifest.jsonl`, which has a line for each model. Callers hold the folder's lock.
class Manifest {
 public:
  explicit Manifest(const std::filesystem::path& folder) : path_(folder / manifest_name) {}

  const std::filesystem::path& path() const { return path_; }

  /// The last line for each model, without those that a crash has damaged. Throws InputError if
  /// the file is not a batch's.
  ManifestLines read() const;
  /// At most `count` of the models that are ok or have failed, evenly spread. It parses no other
  /// line, and needs no lock.
  ManifestSample sample(size_t count) const;
  /// These throw SystemError.
  void write(const ManifestLines& lines) const;
  void append(const ModelReport& report) const;

 private:
  std::filesystem::path path_;
};

}  // namespace lambent::dataset
