#include "lambent/dataset/model_job.hpp"

#include "lambent/base/stopwatch.hpp"
#include "lambent/dataset/export/picture_files.hpp"
#include "lambent/io/picture_file.hpp"

namespace lambent::dataset {

ModelJob::ModelJob(const BatchPlan& plan, const BatchModel& model, const bake::BuildContext& build)
    : plan_(&plan), outcome_{{model}}, folder_(std::make_shared<ModelFolder>(plan, model)) {
  const Stopwatch stopwatch;
  try {
    load(build);
  } catch (const std::exception& error) {
    fail(error);
  }
  outcome_.times.loading = stopwatch.seconds() - (staged_ ? staged_->bake_seconds() : 0);
}

void ModelJob::fail(const std::exception& error) {
  outcome_.report.fail(message_of(error));
  outcome_.may_succeed_alone = dynamic_cast<const InputError*>(&error) == nullptr;
  staged_.reset();
  files_.clear();
}

std::function<void()> ModelJob::writing_of(uint32_t shot, Picture picture,
                                           const PictureSeries& series) const {
  return [folder = folder_, plan = plan_, writing = writing_, shot, series,
          picture = std::move(picture), is_unlit = is_unlit_]() mutable {
    const Stopwatch stopwatch;
    const ViewFault fault =
        find_view_fault(picture.display, picture.settings.display.tone_map, is_unlit);
    std::optional<std::string> failure;
    try {
      folder->add_view(shot, fault, [&] {
        write_pictures(folder->path(), *plan, plan->shots[shot], std::move(picture), series);
      });
    } catch (const UnwritablePicture& error) {
      failure = error.what();
    }
    const std::lock_guard lock(writing->mutex);
    if (!writing->failure) writing->failure = failure;
    writing->seconds += stopwatch.seconds();
  };
}

std::function<ModelOutcome()> ModelJob::finishing(const IdNames* names,
                                                  const BatchTimes& of_rendering) {
  if (names != nullptr) files_.emplace(files_.begin(), ids_name, names_text(*names) + "\n");
  outcome_.times += of_rendering;
  if (staged_) outcome_.times.building += staged_->bake_seconds();
  return [folder = folder_, writing = writing_, outcome = outcome_, files = std::move(files_),
          pictures = static_cast<uint32_t>(missing_views_.size())]() mutable {
    outcome.times.encoding = writing->seconds;
    if (writing->failure) outcome.report.fail(*writing->failure);
    if (outcome.report.status != ModelStatus::ok) return outcome;
    const Stopwatch stopwatch;
    folder->finish(files);
    outcome.times.encoding += stopwatch.seconds();
    return ModelOutcome{.report = folder->report(),
                        .pictures = pictures,
                        .was_complete = files.empty(),
                        .times = outcome.times};
  };
}

Sources ModelJob::read(Scene& scene, LoadOptions load) {
  std::vector<std::string>& warnings = outcome_.report.warnings;
  load.warn = [&](const std::string& warning) {
    if (warnings.size() < most_warnings_of_a_model) warnings.push_back(warning);
  };
  SourceRecorder recorder(model().file, load);
  try {
    scene = read_model(*plan_, model().file, load);
  } catch (const InputError&) {
    inputs_ = recorder.files();
    recorder.check_unchanged();  // A file that changed meanwhile is the real cause.
    throw;
  }
  inputs_ = recorder.files();
  return recorder.finish();
}

// Release 0.2 took a file as done if it was no older than the model.
void ModelJob::adopt_files_of_0_2(const Scene& scene) {
  std::set<std::filesystem::path> files = inputs_;
  if (const EnvironmentMap* map = plan_->overrides.environment_map()) files.insert(map->file);
  folder_->adopt_files(last_modification(files));
  // An older file may have taken the model's place.
  const auto has_other_bounds = [&](const WorldBounds& bounds) {
    return has_bounds(folder_->path() / transforms_name, bounds) == false;
  };
  if (folder_->is_of_0_2() && has_other_bounds(vertex_bounds(scene)) &&
      has_other_bounds(bounds_in_0_2(model().file, load_options()))) {
    folder_->start_over();
  }
}

// If so, its cameras differ from those of the pictures that 0.2 made.
bool ModelJob::has_moved_since_0_2(const Scene& scene) const {
  const WorldBounds then = bounds_in_0_2(model().file, load_options());
  const WorldBounds now = vertex_bounds(scene);
  return then.low != now.low || then.high != now.high;
}

void ModelJob::stage(Scene scene, const LoadOptions& load, const bake::BuildContext& build) {
  staged_ = std::make_unique<StagedModel>(*plan_, std::move(scene), model().file, load,
                                          model().seed_name(), build);
  if (staged_->has_added_studio()) outcome_.report.notes.emplace_back(studio_note);
  is_unlit_ = is_unlit_model(staged_->scene());
  files_ = model_files(*plan_, *staged_);
}

void ModelJob::load(const bake::BuildContext& build) {
  inputs_ = {model().file};
  // A disk that is not mounted must not cost its models their pictures.
  require_file(model().file);
  folder_->inspect();
  if (folder_->is_complete()) return;

  Scene scene;
  const LoadOptions load = options_for(model(), plan_->first_load_options());
  Sources sources = read(scene, load);
  if (plan_->is_begun_by_0_2) adopt_files_of_0_2(scene);
  if (!folder_->is_of_0_2() || !folder_->is_complete()) {
    const bool has_pictures = folder_->missing_views().size() < plan_->shots.size();
    if (plan_->is_begun_by_0_2 && has_pictures && has_moved_since_0_2(scene)) folder_->start_over();
    stage(std::move(scene), load, build);
  }
  folder_->begin(std::move(sources), outcome_.report);
  missing_views_ = folder_->missing_views();
}

}  // namespace lambent::dataset
