// A model of a batch, its outcome, and the interface that hands models out.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lambent/dataset/jobs.hpp"
#include "lambent/io/file_stamp.hpp"

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& target, const std::optional<T>& value) {
    target = value ? json(*value) : json();
  }
  static void from_json(const json& source, std::optional<T>& value) {
    value = source.is_null() ? std::nullopt : std::optional(source.get<T>());
  }
};

namespace lambent {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileStamp, size, modified, changed, inode)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BatchTimes, loading, building, uploading, tracing, denoising,
                                   developing, waiting, encoding)
}  // namespace lambent

namespace lambent::dataset {

struct BatchModel {
  std::filesystem::path file;  ///< Absolute.
  std::string collection{};    ///< The outermost input that is a folder and holds it, if any is.
  // From ModelNames.
  std::string key{};
  std::string id{};  ///< Its stem and a digest of its key. No other model has it.
  FolderNaming naming = FolderNaming::path;
  std::string folder{};  ///< For `sha256`, the id stands in until the file has been hashed.
  std::optional<FileStamp> hashed_stamp{};  ///< Of the file, when it gave that SHA-256.

  bool is_named = false;  ///< Whether it is an input itself, and was not in a folder or a list.

  /// The name that its random numbers follow from.
  const std::string& seed_name() const { return naming == FolderNaming::path ? key : folder; }
};

enum class ModelStatus : uint8_t { ok, failed, skipped };

/// A model also counts as waiting while its files are written.
enum class ModelStage : uint8_t { waiting, loading, rendering };

inline constexpr size_t most_warnings_of_a_model = 100;

/// A line of the manifest.
struct ModelReport {
  BatchModel model;
  ModelStatus status = ModelStatus::ok;
  std::string error{};  ///< Why it is not ok.
  std::vector<std::string> warnings{};
  std::vector<std::string> notes{};
  std::string tar{};  ///< The shard that has it, if any does.

  void fail(std::string cause) {
    status = ModelStatus::failed;
    error = std::move(cause);
  }
};

struct ModelOutcome {
  ModelReport report;
  uint32_t pictures = 0;  ///< Rendered in this run.
  bool was_complete = false;
  /// It failed for lack of a resource, such as memory, that other models may have held.
  bool may_succeed_alone = false;
  std::string rank{};  ///< The MPI rank that rendered it, unless that is rank 0.
  BatchTimes times{};
};

// Records, and messages between processes, are CBOR. Unlike JSON text it can hold file names that
// are not UTF-8.
using Json = nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BatchModel, file, collection, is_named, key, id, naming, folder,
                                   hashed_stamp)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ModelReport, model, status, error, warnings, notes, tar)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ModelOutcome, report, pictures, was_complete, may_succeed_alone,
                                   rank, times)

inline std::string cbor_of(const Json& value) {
  std::string bytes;
  Json::to_cbor(value, bytes);
  return bytes;
}

/// The error of a model whose file was written to while it was read.
inline constexpr const char* changed_while_loading = "it was changed while it was loading";

/// Where a device gets its models, and reports on them.
class ModelFeed {
 public:
  /// `later` is for a device's next two models, and `much_later` for loading further ahead.
  enum class Need : uint8_t { now, later, much_later };

  virtual ~ModelFeed() = default;

  /// For `now`, none means that all models are taken. Otherwise some may be held back.
  virtual std::optional<BatchModel> take(Need need) = 0;
  /// Throws InputError unless the feed's own process sees these files as the caller does.
  virtual void confirm(const std::set<std::filesystem::path>& /*files*/) {}
  virtual void set_stage(const BatchModel& /*model*/, ModelStage /*stage*/) {}
  /// Called when all of a model's files are written, or it has failed.
  virtual void finish(const ModelOutcome& outcome) = 0;
  /// Called when the device or the disk fails, before the error is thrown.
  virtual void abort(const std::exception& /*error*/) {}
};

}  // namespace lambent::dataset
