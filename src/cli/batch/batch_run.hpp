// Keeps one device busy with a batch: while it renders, the next models load and the last pictures
// are written.
#pragma once

#include "cli/batch/model_job.hpp"
#include "cli/work_queue.hpp"

namespace lambent::cli {

struct ModelOutcome {
  ModelReport report;
  uint32_t pictures = 0;  ///< That were rendered now.
  bool was_complete = false;
};

class BatchRun {
 public:
  /// Gives the next model, or none when there are no more.
  using ModelSource = std::function<std::optional<BatchModel>()>;
  /// Hears of a model when all its files are written, or it has failed.
  using OutcomeSink = std::function<void(const ModelOutcome&)>;

  /// It begins to load at once. Both functions are called on the caller's thread.
  BatchRun(const BatchOptions& options, ModelSource next_model, OutcomeSink finished);

  /// Until the models run out or a signal asks it to stop. Throws if the device or the disk fails.
  void run(std::unique_ptr<Device> device);

 private:
  void load_ahead();
  void take(ModelJob& job, Renderer& renderer);
  bool load_into(Renderer& renderer, ModelJob& job);

  const BatchOptions& options_;
  ModelSource next_model_;
  OutcomeSink finished_;
  std::optional<Environment> environment_;  ///< That the renderer has baked.
  std::deque<std::future<ModelJob>> loading_;
  WorkQueue writing_;
};

}  // namespace lambent::cli
