// Keeps one device busy with a batch: while it renders, the next models load and the last pictures
// are written.
#pragma once

#include <atomic>

#include "cli/batch/dispatcher.hpp"
#include "cli/batch/model_job.hpp"
#include "cli/work_queue.hpp"

namespace lambent::cli {

class BatchRun {
 public:
  /// The feed is called on the thread that runs it. It stops early if `is_called_off` turns true.
  BatchRun(const BatchOptions& options, ModelFeed& feed, const std::atomic<bool>& is_called_off)
      : options_(options), feed_(feed), is_called_off_(is_called_off) {}

  /// Until the models run out or a signal asks it to stop. Throws if the device or the disk fails.
  void run(std::unique_ptr<Device> device);

 private:
  bool must_stop() const;
  bool start_loading(ModelFeed::Need need);
  void load_ahead();
  void take(ModelJob& job, Renderer& renderer);
  bool load_into(Renderer& renderer, ModelJob& job);

  const BatchOptions& options_;
  ModelFeed& feed_;
  const std::atomic<bool>& is_called_off_;
  std::optional<Environment> environment_;  ///< That the renderer has baked.
  std::deque<std::future<ModelJob>> loading_;
  WorkQueue writing_;
};

}  // namespace lambent::cli
