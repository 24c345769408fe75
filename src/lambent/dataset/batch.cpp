#include <fmt/format.h>

#include "lambent/base/stopwatch.hpp"
#include "lambent/dataset/background.hpp"
#include "lambent/dataset/batch_folder.hpp"
#include "lambent/dataset/cluster.hpp"
#include "lambent/dataset/model_queue.hpp"
#include "lambent/dataset/output_checks.hpp"
#include "lambent/dataset/tar/tar_packer.hpp"
#include "lambent/dataset/text.hpp"
#include "lambent/dataset/worker_process.hpp"
#include "lambent/device/multi/multi_device.hpp"
#include "lambent/io/file.hpp"
#include "lambent/io/output_file.hpp"

namespace lambent::dataset {
namespace {

/// Hands out the models as devices come free, and reports each outcome to the manifest and the
/// callbacks. Any thread may call it.
class Dispatcher final : public ModelFeed {
 public:
  /// Sets aside the models that their files' stamps show to be done.
  Dispatcher(BatchInputs inputs, BatchFolder& folder, const BatchPlan& plan, size_t device_count,
             const JobCallbacks& callbacks)
      : folder_(folder),
        callbacks_(callbacks),
        device_count_(device_count),
        summary_{.models = inputs.models.size()},
        queue_(
            plan, folder, [this] { return should_stop(); },
            std::bind_front(&Dispatcher::report, this)) {
    if (const size_t taken = folder.reserve(inputs.models); taken > 0) {
      callbacks.on_message(
          Severity::note,
          fmt::format("{} of the models are left to another job that is running", taken));
    }
    std::vector<ModelReport> decided = queue_.fill(std::move(inputs.models));
    summary_.already_done = decided.size();
    for (ModelReport& left_out : inputs.left_out) {
      const bool is_skipped = left_out.status == ModelStatus::skipped;
      ++(is_skipped ? summary_.skipped_files : summary_.unreadable_folders);
      if (!is_skipped) {
        callbacks.on_message(Severity::error, left_out.model.file.string() + ": " + left_out.error);
      }
      decided.push_back(std::move(left_out));
    }
    folder.open_manifest(decided, queue_.pending());
    if (!plan.job.tar) return;
    packer_.emplace(
        plan, folder.tars(), [this] { return has_failed_ || callbacks_.should_stop(); },
        std::bind_front(&Dispatcher::report, this));
  }

  std::optional<BatchModel> take(Need need) override {
    const std::lock_guard lock(queue_mutex_);
    // The last models must not wait behind a busy device while another has nothing to do.
    const size_t for_each_other = need == Need::now ? 0 : need == Need::later ? 2 : 16;
    const size_t kept_back = for_each_other * (device_count_ - 1);
    return queue_.pending().size() > kept_back ? queue_.take(need) : std::nullopt;
  }

  void finish(const ModelOutcome& outcome) override {
    if (packer_ && outcome.report.status == ModelStatus::ok) return packer_->add(outcome);
    report(outcome);
  }

  /// One thread runs this process's worker, while this one serves the other ranks. It takes over
  /// the worker, which must not outlive its feed.
  BatchSummary run(std::unique_ptr<BatchWorker> worker, Cluster& cluster) {
    const auto noting_failure = [this](const std::function<void()>& work) {
      try {
        work();
      } catch (...) {
        has_failed_ = true;
        throw;
      }
    };
    std::future<void> own = std::async(std::launch::async, noting_failure, [&] {
      worker->run(*this, [this] { return should_stop(); });
    });
    noting_failure([&] { cluster.lead_batch(*this, [this] { return has_failed_.load(); }); });
    own.get();
    if (packer_) packer_->finish();
    return summary_;
  }

 private:
  bool should_stop() const {
    return has_failed_ || (packer_ && packer_->has_failed()) || callbacks_.should_stop();
  }

  size_t& count_of(const ModelOutcome& outcome) {
    if (outcome.report.status == ModelStatus::failed) return summary_.failed;
    if (outcome.report.status == ModelStatus::skipped) return summary_.duplicates;
    return outcome.was_complete ? summary_.already_done : summary_.rendered;
  }

  void report(const ModelOutcome& outcome) {
    const std::lock_guard lock(report_mutex_);
    const ModelReport& line = outcome.report;
    folder_.record(line);
    summary_.pictures += outcome.pictures;
    summary_.times += outcome.times;
    ++count_of(outcome);
    const size_t finished = summary_.models - summary_.left();
    callbacks_.on_progress(static_cast<double>(finished) / static_cast<double>(summary_.models));
    const bool is_ok = line.status == ModelStatus::ok;
    if (is_ok ? outcome.was_complete : line.status == ModelStatus::skipped) return;

    const std::string file = line.model.file.string();
    const auto tell = [&](Severity severity, const std::string& text,
                          const std::string& prefix = "") {
      callbacks_.on_message(
          severity, prefix + (text.find(file) == std::string::npos ? file + ": " : "") + text);
    };
    for (const std::string& warning : line.warnings) tell(Severity::warning, warning);
    for (const std::string& note : line.notes) tell(Severity::note, note);
    if (is_ok) return callbacks_.on_model(line.model.file, finished, summary_.models);
    tell(Severity::error, line.error, outcome.rank.empty() ? "" : outcome.rank + ": ");
  }

  const BatchFolder& folder_;
  const JobCallbacks& callbacks_;
  size_t device_count_;
  std::atomic<bool> has_failed_ = false;
  std::mutex report_mutex_, queue_mutex_;
  BatchSummary summary_;
  ModelQueue queue_;
  std::optional<TarPacker> packer_;  ///< Last, since its thread uses the rest.
};

template <class T>
void keep_shard(std::vector<T>& all, Shard shard) {
  std::vector<T> share;
  for (size_t i = shard.index; i < all.size(); i += shard.count) share.push_back(std::move(all[i]));
  all = std::move(share);
}

void agree_with_ranks(const BatchPlan& plan, const WorkerInfo& worker, Cluster& cluster) {
  const auto input = [&] {
    Fingerprint parts = worker.options;
    // The options name an environment's file, which need not be the same file on every host.
    parts["environment"] = worker.environment_digest;
    parts["--format"] = fmt::format("{}", fmt::join(plan.recipe.outputs.formats, " "));
    return parts;
  };
  cluster.agree(input, worker.device, /*batch_capacity=*/0);
  cluster.check_shared(plan.job.out);
}

/// Which files a batch reads is known only when it is over, so the statistics replace none but
/// those of an earlier batch.
void check_stats_file(const std::filesystem::path& stats, const BatchFolder& folder) {
  check_writable(stats);
  refuse_overwriting("--stats", stats, folder.manifest_path());
  refuse_overwriting("--stats", stats, folder.manifest_path().parent_path() / batch_file_name);
  if (std::error_code error; !is_regular_file(stats, error) || is_empty(stats, error)) return;
  const auto earlier = nlohmann::json::parse(read_file(stats, 1 << 16), nullptr, false);
  if (!earlier.contains("start_seconds")) {
    throw InputError(
        fmt::format("--stats would replace {}, which is not a batch's statistics", stats.string()));
  }
}

std::string stats_json(const BatchSummary& batch) {
  nlohmann::ordered_json figures{{"device", batch.device},
                                 {"models", batch.rendered},
                                 {"pictures", batch.pictures},
                                 {"seconds", batch.seconds},
                                 {"start_seconds", batch.start_seconds}};
  for (const auto& [name, field] : BatchTimes::fields) {
    figures[fmt::format("{}_seconds", name)] = batch.times.*field;
  }
  return json_text(figures);
}

}  // namespace

BatchSummary render_batch(BatchJob job, const JobCallbacks& callbacks, Cluster& cluster) {
  const Stopwatch stopwatch;
  const auto thread_limit = limit_threads(job.device);
  if (cluster.turn()) job.device.turn = cluster.turn();
  const std::vector<std::filesystem::path> input_paths = std::exchange(job.inputs, {});
  BatchPlan plan(job, callbacks);
  std::unique_ptr<BatchWorker> worker =
      job.use_worker_process ? start_supervised_worker(job) : start_local_worker(job);
  if (!cluster.leads()) {
    agree_with_ranks(plan, worker->wait_until_ready(), cluster);
    callbacks.on_start();
    worker->run(*cluster.follow_batch(), callbacks.should_stop);
    return {};
  }

  // The worker opens its devices while the inputs are searched.
  BatchInputs inputs = find_models(input_paths, callbacks.sink(Severity::warning));
  const size_t found = inputs.models.size();
  if (found == 0 && inputs.left_out.empty()) throw InputError("there are no models to render");
  const WorkerInfo info = worker->wait_until_ready();
  plan.set_environment_digest(info.environment_digest);
  BatchFolder folder(plan,
                     {.options = info.options,
                      .environment_digest = info.environment_digest,
                      .is_begun_by_0_2 = plan.is_begun_by_0_2},
                     inputs);
  if (job.stats) check_stats_file(*job.stats, folder);
  folder.name(inputs);
  agree_with_ranks(plan, info, cluster);
  if (!info.device_note.empty()) callbacks.on_message(Severity::note, info.device_note);

  keep_shard(inputs.models, job.shard);
  keep_shard(inputs.left_out, job.shard);
  const size_t device_count = info.device_count * cluster.place().count;
  Dispatcher dispatcher(std::move(inputs), folder, plan, device_count, callbacks);
  callbacks.on_start();
  const double start_seconds = stopwatch.seconds();
  BatchSummary summary = dispatcher.run(std::move(worker), cluster);
  folder.close(callbacks.should_stop);
  summary.found = found;
  summary.device = name_of_devices(info.device, device_count);
  summary.manifest = folder.manifest_path();
  summary.start_seconds = start_seconds;
  summary.seconds = stopwatch.seconds();
  if (job.stats) write_file(*job.stats, stats_json(summary));
  return summary;
}

}  // namespace lambent::dataset

lambent::BatchSummary lambent::render_batch(const BatchJob& job, const JobCallbacks& callbacks) {
  dataset::Cluster alone;
  return dataset::render_batch(job, callbacks, alone);
}
