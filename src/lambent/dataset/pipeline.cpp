#include "lambent/dataset/pipeline.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <list>

#include "lambent/base/memory.hpp"
#include "lambent/base/stopwatch.hpp"
#include "lambent/dataset/background.hpp"
#include "lambent/dataset/export/picture_files.hpp"
#include "lambent/dataset/model_job.hpp"
#include "lambent/render/renderer.hpp"

namespace lambent::dataset {
namespace {

namespace fs = std::filesystem;

/// About what a byte of a model's file becomes when it is decoded and baked.
constexpr uint64_t growth_in_memory = 20;

/// While one pipeline uploads a model, develops or waits, another's kernels keep the GPU busy.
size_t pipelines_for(const Device& device, const BatchPlan& plan) {
  constexpr uint64_t bytes_for_each = uint64_t{8} << 30;
  const auto is_small = [](const Shot& shot) { return shot.size.area() <= 1 << 23; };
  // With a time limit, a picture that shared its GPU would get fewer samples.
  const bool can_share = device.gpu() && !plan.job.memory_limit && !plan.overrides.settings.time &&
                         std::ranges::all_of(plan.shots, is_small);
  return can_share ? clamp<size_t>(device.memory().for_frames.value() / bytes_for_each, 1, 3) : 1;
}

/// Keeps one renderer busy.
class Pipeline {
 public:
  /// Throws if every model would lack something, such as the denoiser.
  Pipeline(const BatchPlan& plan, std::unique_ptr<Device> device, size_t models_ahead)
      : plan_(plan), models_ahead_(models_ahead), renderer_(std::move(device)) {
    renderer_.set_memory_limit(plan.job.memory_limit);
    Settings settings = plan.overrides.settings;
    settings.size = plan.shots[0].size;
    renderer_.set_scene({.cameras = {Camera{}}, .settings = settings});
  }

  void run(ModelFeed& feed, const std::function<bool()>& should_stop) {
    since_last_model_ = {};
    times_at_last_model_ = renderer_.times();
    for (load_ahead(feed); std::optional<ModelJob> job = next_loaded(feed, should_stop);) {
      load_ahead(feed);
      feed.confirm(job->inputs());
      render(*job, feed, [&] { return !should_stop(); });
    }
    writing_.finish();
  }

 private:
  struct Loading {
    std::future<ModelJob> job;
    uint64_t expected_bytes;
  };

  bool start_loading(ModelFeed& feed, ModelFeed::Need need) {
    const std::optional<BatchModel> model = feed.take(need);
    if (!model) return false;
    auto load = [this, &feed, model = *model, build = renderer_.build_context()] {
      feed.set_stage(model, ModelStage::loading);
      ModelJob job(plan_, model, build);
      feed.set_stage(model, ModelStage::waiting);
      return job;
    };
    std::error_code error;
    const uint64_t file_bytes = fs::file_size(model->file, error);
    loading_.push_back({start_task(std::move(load)), error ? 0 : file_bytes * growth_in_memory});
    return true;
  }

  /// A load takes its memory only gradually, so those under way count with what they may come to.
  bool has_memory_to_spare() const {
    uint64_t expected = 0;
    for (const Loading& each : loading_) expected += each.expected_bytes;
    return expected < memory_at_start_ / 16 && resident_memory(getpid()) < memory_at_start_ / 4;
  }

  /// With two models loading, one slow model does not leave the device waiting. More are for heavy
  /// models, whose textures take a core each.
  void load_ahead(ModelFeed& feed) {
    while (loading_.size() < 2 && start_loading(feed, ModelFeed::Need::later)) {
    }
    while (loading_.size() < models_ahead_ && has_memory_to_spare() &&
           start_loading(feed, ModelFeed::Need::much_later)) {
    }
  }

  /// Whichever is ready first, so that a model that loads for minutes holds up no other.
  std::optional<ModelJob> next_loaded(ModelFeed& feed, const std::function<bool()>& should_stop) {
    if (loading_.empty() && !start_loading(feed, ModelFeed::Need::now)) return std::nullopt;
    while (!should_stop()) {
      const auto ready = std::ranges::find_if(loading_, has_arrived<ModelJob>, &Loading::job);
      if (ready != loading_.end()) {
        ModelJob job = ready->job.get();
        loading_.erase(ready);
        return job;
      }
      loading_.front().job.wait_for(std::chrono::milliseconds(2));
    }
    return std::nullopt;
  }

  /// None if the model has failed.
  std::optional<std::vector<View>> begin_run(ModelJob& job, std::span<const Run> runs,
                                             size_t index) {
    try {
      return job.staged()->begin_run(renderer_, runs, index);
    } catch (const std::exception& error) {
      job.fail(error);
    }
    check_device(renderer_, plan_);
    return std::nullopt;
  }

  /// Returns false if it was told to stop.
  bool render_views(ModelJob& job, const std::function<bool()>& go_on) {
    const std::vector<Run> runs = job.staged()->runs_of(job.missing_views());
    const PictureForms forms = picture_forms(plan_, job.staged()->staging());
    for (size_t run = 0; run < runs.size(); ++run) {
      const std::optional<std::vector<View>> views = begin_run(job, runs, run);
      if (!views) break;
      const auto write = [&](size_t index, Picture picture) {
        writing_.start(job.writing_of(runs[run][index], std::move(picture), forms.series));
      };
      if (!renderer_.render_views(*views, write, forms, [&](double) { return go_on(); }))
        return false;
    }
    // Only the names of the ids may be missing.
    if (runs.empty()) begin_run(job, std::array{Run{0}}, 0);
    return true;
  }

  /// Since the last call.
  BatchTimes take_times() {
    const RendererTimes now = renderer_.times();
    const RendererTimes before = std::exchange(times_at_last_model_, now);
    BatchTimes times{.building = now.building - before.building,
                     .uploading = now.uploading - before.uploading,
                     .tracing = now.tracing - before.tracing,
                     .denoising = now.denoising - before.denoising,
                     .developing = now.developing - before.developing};
    double busy = 0;
    for (const auto& [name, field] : BatchTimes::fields) busy += times.*field;
    times.waiting = std::exchange(since_last_model_, {}).seconds() - busy;
    return times;
  }

  void render(ModelJob& job, ModelFeed& feed, const std::function<bool()>& go_on) {
    feed.set_stage(job.model(), ModelStage::rendering);
    if (job.staged() != nullptr && !render_views(job, go_on)) return;
    const IdNames* names =
        job.staged() != nullptr ? renderer_.baked_scene().identities().names.get() : nullptr;
    feed.set_stage(job.model(), ModelStage::waiting);
    writing_.start_after_all(
        [&feed, finish = job.finishing(names, take_times())]() mutable { feed.finish(finish()); });
  }

  const BatchPlan& plan_;
  size_t models_ahead_;
  uint64_t memory_at_start_ = available_host_memory();
  Renderer renderer_;
  Stopwatch since_last_model_;
  RendererTimes times_at_last_model_;
  std::list<Loading> loading_;
  WorkQueue writing_;
};

class LocalBatchWorker final : public BatchWorker {
 public:
  explicit LocalBatchWorker(const BatchJob& job)
      : opening_(start_opening(job.device, job.memory_limit).devices), plan_(job, {}) {}

  const WorkerInfo& wait_until_ready() override {
    // A batch keeps to the folder of maps that it began with, so one check is enough.
    std::error_code error;
    plan_.open_maps(/*checks_all=*/!fs::exists(plan_.job.out / batch_file_name, error));
    const std::string digest = plan_.maps_digest();
    plan_.set_environment_digest(digest);
    auto [devices, note] = opening_.get();
    info_ = {plan_.options, digest, devices[0]->name(), devices.size(), note};
    for (size_t i = 0; i < info_.device_count; ++i) {
      for (size_t count = pipelines_for(*devices[i], plan_); count > 1; --count) {
        devices.push_back(open_device({DeviceChoice::Kind::cuda, devices[i]->gpu()}));
      }
    }
    // The CPU has no cores to spare from rendering.
    const size_t models_ahead = devices[0]->gpu() ? allowed_threads() * 3 / 4 / devices.size() : 0;
    for (std::unique_ptr<Device>& device : devices) {
      pipelines_.emplace_back(plan_, std::move(device), models_ahead);
    }
    return info_;
  }

  void run(ModelFeed& feed, const std::function<bool()>& should_stop) override {
    std::atomic<bool> has_failed = false;
    const auto run_one = [&](Pipeline* pipeline) {
      try {
        pipeline->run(feed, [&] { return has_failed || should_stop(); });
      } catch (const std::exception& error) {
        has_failed = true;
        feed.abort(error);
        throw;
      }
    };
    std::list<std::future<void>> runs;
    for (Pipeline& each : pipelines_)
      runs.push_back(std::async(std::launch::async, run_one, &each));
    for (std::future<void>& each : runs) each.get();
  }

 private:
  std::future<OpenedDevices> opening_;
  BatchPlan plan_;
  WorkerInfo info_;
  std::list<Pipeline> pipelines_;
};

}  // namespace

std::unique_ptr<BatchWorker> start_local_worker(const BatchJob& job) {
  return std::make_unique<LocalBatchWorker>(job);
}

}  // namespace lambent::dataset
