#include "cli/batch/batch_run.hpp"

#include "cli/signals.hpp"

namespace lambent::cli {
namespace {

/// With two, one slow model does not leave the device waiting.
constexpr size_t models_loaded_ahead = 2;

}  // namespace

bool BatchRun::must_stop() const { return stop_signal() || is_called_off_; }

bool BatchRun::start_loading(ModelFeed::Need need) {
  const std::optional<BatchModel> model = feed_.take(need);
  if (!model) return false;
  loading_.push_back(std::async(std::launch::async, [&options = options_, model = *model] {
    ModelJob job(options, model);
    if (!job.is_complete()) job.prepare();
    return job;
  }));
  return true;
}

void BatchRun::load_ahead() {
  while (loading_.size() < models_loaded_ahead && start_loading(ModelFeed::Need::later)) {
  }
}

bool BatchRun::load_into(Renderer& renderer, ModelJob& job) {
  const Scene& scene = job.scene_from(0);
  const Changes changes{true, true, std::exchange(environment_, {}) != scene.environment, true};
  try {
    renderer.set_scene(scene, changes, job.shapes());
    environment_ = scene.environment;
    return true;
  } catch (const std::exception& error) {
    job.report().error = message_of(error);
  }
  // If even an empty scene fails, the fault is the device's and not the model's.
  renderer.set_scene({.cameras = {Camera{}}, .settings = {.size = options_.size}});
  return false;
}

void BatchRun::take(ModelJob& job, Renderer& renderer) {
  feed_.confirm(job.inputs());
  ModelOutcome outcome{.was_complete = job.is_complete()};
  if (!outcome.was_complete && !job.report().error && load_into(renderer, job)) {
    job.begin_writing();
    for (const uint32_t view : job.missing_views()) {
      renderer.set_scene(job.scene_from(view), {});
      if (must_stop() || !renderer.render([&](double /*share*/) { return !must_stop(); })) return;
      writing_.start(job.writing_of(view, renderer.picture()));
      ++outcome.pictures;
    }
    writing_.follow_with(job.writing_of_records(renderer.baked_scene().identities().names.get()));
  }
  outcome.report = job.report();
  writing_.follow_with([this, outcome] { feed_.finish(outcome); });
}

void BatchRun::run(std::unique_ptr<Device> device) {
  load_ahead();
  Renderer renderer(std::move(device));
  renderer.set_memory_limit(options_.render.memory_limit);
  // What every model would lack, such as the denoiser, is found before the first.
  Settings settings = options_.render.scene.settings_for({.aov = options_.layers});
  settings.size = options_.size;
  renderer.set_scene({.cameras = {Camera{}}, .settings = settings});

  while (!must_stop() && (!loading_.empty() || start_loading(ModelFeed::Need::now))) {
    ModelJob job = loading_.front().get();
    loading_.pop_front();
    load_ahead();
    take(job, renderer);
  }
  writing_.finish();
}

}  // namespace lambent::cli
