// Rendering a batch's models in this process. Each device has a pipeline, or a large GPU several:
// while it renders one model, the next ones load and the last pictures are encoded.
#pragma once

#include "lambent/dataset/batch_plan.hpp"
#include "lambent/dataset/jobs.hpp"
#include "lambent/dataset/model.hpp"

namespace lambent::dataset {

/// What a worker reports once its devices are open.
struct WorkerInfo {
  OptionTexts options;
  std::string environment_digest;  ///< Empty unless the environment is a map.
  std::string device;              ///< The name of the first.
  size_t device_count = 0;
  std::string device_note;
};

/// Renders the models that a feed hands out, in this process or in a child.
class BatchWorker {
 public:
  virtual ~BatchWorker() = default;

  /// Waits until the devices are open. Call it once, first. Throws what would make every model
  /// fail.
  virtual const WorkerInfo& wait_until_ready() = 0;
  /// Until the feed runs out or `should_stop`. Throws if a device or the disk fails.
  virtual void run(ModelFeed& feed, const std::function<bool()>& should_stop) = 0;
};

/// It calls the feed on several threads. Models may still be loading when `run` ends; the
/// destructor waits for them, so the feed must outlive the worker.
std::unique_ptr<BatchWorker> start_local_worker(const BatchJob& job);

}  // namespace lambent::dataset
