// One model of a batch: all the work on it that needs no renderer.
#pragma once

#include "lambent/dataset/export/model_files.hpp"
#include "lambent/dataset/model_folder.hpp"

namespace lambent::dataset {

class ModelJob {
 public:
  /// Finds what is missing. If anything is, it loads and bakes the model, and places the cameras. A
  /// failure goes into the outcome.
  ModelJob(const BatchPlan& plan, const BatchModel& model, const bake::BuildContext& build);

  const BatchModel& model() const { return outcome_.report.model; }
  /// Every file that was read or looked for.
  const std::set<std::filesystem::path>& inputs() const { return inputs_; }
  /// Null unless it has something to render.
  StagedModel* staged() const { return staged_.get(); }
  const std::vector<uint32_t>& missing_views() const { return missing_views_; }
  void fail(const std::exception& error);

  /// Returns a task for another thread, which may outlive this object.
  std::function<void()> writing_of(uint32_t shot, Picture picture,
                                   const PictureSeries& series) const;
  /// Returns a task that completes the folder. Run it when all views are written.
  std::function<ModelOutcome()> finishing(const IdNames* names, const BatchTimes& of_rendering);

 private:
  /// What the tasks that write a model's pictures share.
  struct Writing {
    std::mutex mutex;
    std::optional<std::string> failure;  ///< The first.
    double seconds = 0;
  };

  LoadOptions load_options() const { return options_for(model(), plan_->load); }
  Sources read(Scene& scene, LoadOptions load);
  void adopt_files_of_0_2(const Scene& scene);
  bool has_moved_since_0_2(const Scene& scene) const;
  void stage(Scene scene, const LoadOptions& load, const bake::BuildContext& build);
  void load(const bake::BuildContext& build);

  const BatchPlan* plan_;
  ModelOutcome outcome_;
  std::shared_ptr<ModelFolder> folder_;
  std::set<std::filesystem::path> inputs_;
  std::vector<uint32_t> missing_views_;
  std::unique_ptr<StagedModel> staged_;
  bool is_unlit_ = false;
  std::vector<NamedBytes> files_;
  std::shared_ptr<Writing> writing_ = std::make_shared<Writing>();
};

}  // namespace lambent::dataset
