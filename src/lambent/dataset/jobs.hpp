// Rendering a batch of models or the frames of an animation to files, as `lambent batch` and
// `lambent render --frames` do. docs/batches.md describes the files and the options.
#pragma once

#include "lambent/dataset/batch_times.hpp"
#include "lambent/dataset/overrides.hpp"
#include "lambent/dataset/recipe/recipe.hpp"
#include "lambent/device/devices.hpp"
#include "lambent/io/load_options.hpp"

namespace lambent {

enum class Severity : uint8_t { note, warning, error };
constexpr std::string_view name_of(Severity severity) {
  return std::array{"note", "warning", "error"}.at(static_cast<size_t>(severity));
}

/// How a job reports to its caller. Any thread may make the calls. Only `should_stop` is called by
/// several at once.
struct JobCallbacks {
  /// One line for the user. An error here costs one model; one that ends the job is thrown.
  std::function<void(Severity, const std::string&)> on_message = [](Severity, const auto&) {};
  /// Called once, when all checks have passed and rendering begins.
  std::function<void()> on_start = [] {};
  /// The fraction of the job that is done, in [0, 1].
  std::function<void(double)> on_progress = [](double) {};
  /// A batch has rendered this model. `finished` also counts those that failed or were done before.
  std::function<void(const std::filesystem::path&, size_t finished, size_t total)> on_model =
      [](const auto&, size_t, size_t) {};
  /// Polled after `on_start`. Once it is true it must stay so; the job then leaves only whole
  /// files.
  std::function<bool()> should_stop = [] { return false; };

  WarningSink sink(Severity severity) const { return std::bind_front(on_message, severity); }
};

/// One of `count` equal parts of a list: every `count`th entry from `index` on.
struct Shard {
  uint32_t index = 0;
  uint32_t count = 1;
};

/// What a model's folder is named after: its file's name without the extension, that and a digest
/// of its path, or its file's bytes.
enum class FolderNaming : uint8_t { stem, path, sha256 };
inline constexpr std::array<std::string_view, 3> folder_naming_names{"stem", "path", "sha256"};

/// A field that a worker process needs must be in `fields_for_worker`.
struct BatchJob {
  /// Models, folders of them, or lists: `.txt` or `.lst` files, or "-" for standard input.
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path out;
  Recipe recipe;
  Shard shard;
  std::optional<FolderNaming> name_by;  ///< By default `path`. With `--recipe` it is `stem`.
  bool tar = false;                     ///< Packs the models into WebDataset shards.
  std::optional<uint64_t> tar_size;     ///< The bytes at which a shard is full; by default 1 GB.
  LoadOptions load;                     ///< Its callbacks are not used.
  std::optional<std::filesystem::path> stats;  ///< For the counts and times, as JSON.

  DeviceChoice device;
  std::optional<uint64_t> memory_limit;  ///< In bytes, for each device.
  /// Renders in a child process, so that a model that crashes or hangs a decoder fails alone. The
  /// child is this program again, whose `main` must begin with `run_worker_if_asked`.
  bool use_worker_process = false;
  /// The default stands for this very program, even if an upgrade has replaced its file. Any other
  /// must be a `lambent` of the same build.
  std::filesystem::path worker_program = "/proc/self/exe";
  std::optional<double> model_timeout;  ///< In seconds. It needs a worker process.
};

struct BatchSummary {
  size_t found = 0;   ///< Models among the inputs.
  size_t models = 0;  ///< Those of them in this shard.
  size_t rendered = 0, already_done = 0, failed = 0;
  size_t duplicates = 0;  ///< Models whose SHA-256 is another's, if that names the folders.
  size_t skipped_files = 0, unreadable_folders = 0;
  uint64_t pictures = 0;  ///< Rendered in this run.
  std::string device;
  std::filesystem::path manifest;
  double seconds = 0;
  double start_seconds =
      0;  ///< The part before the first model: opening devices, checking folders.
  BatchTimes times;

  /// Models that were not reached because the job was stopped.
  size_t left() const { return models - rendered - already_done - failed - duplicates; }
};

/// Renders what `job.out` lacks. A bad model is counted and reported, and the rest go on. Throws
/// InputError if the job is invalid or the folder holds another batch, and SystemError if a device
/// or the disk fails.
BatchSummary render_batch(const BatchJob& job, const JobCallbacks& callbacks = {});

/// If the arguments are those of a batch's worker process, does its work and never returns. It uses
/// `on_start` and `should_stop`; a worker that is to stop gets SIGTERM.
void run_worker_if_asked(int argc, char** argv, const JobCallbacks& callbacks = {});

struct AnimationJob {
  std::filesystem::path file;
  /// A frame's number replaces the last run of # in each name, or else goes before the extension.
  std::vector<std::filesystem::path> outputs;
  std::optional<std::filesystem::path> stats;  ///< Counts and times as JSON, numbered likewise.
  uint32_t first_frame = 0, last_frame = 0;    ///< Both are rendered.
  double fps = 24;
  LoadOptions load;  ///< Frame 0 is at its `time`. Its callbacks are not used.
  Overrides overrides;
  DeviceChoice device;
  std::optional<uint64_t> memory_limit;  ///< In bytes.
};

struct AnimationSummary {
  uint64_t frames = 0;  ///< Written in this run.
  double seconds = 0;
  std::string device;
  std::filesystem::path first_file;
};

/// Throws InputError or SystemError. When stopped, it still waits for a BVH that is being built.
AnimationSummary render_animation(const AnimationJob& job, const JobCallbacks& callbacks = {});

}  // namespace lambent
