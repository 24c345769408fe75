// One model of a batch: what is missing of it, and all that can be done for it without the device.
#pragma once

#include "cli/batch/batch_options.hpp"
#include "lambent/io/picture_file.hpp"

namespace lambent::cli {

class ModelJob {
 public:
  /// Finds the views that are missing. A file counts if it is no older than the model.
  ModelJob(const BatchOptions& options, BatchModel model);

  const std::vector<uint32_t>& missing_views() const { return missing_views_; }
  bool is_complete() const { return missing_views_.empty() && has_records_; }

  /// Loads and bakes it, and places the cameras. A failure goes into the report.
  void prepare();
  ModelReport& report() { return report_; }
  /// All that `prepare` read or looked for.
  const std::set<std::filesystem::path>& inputs() const { return inputs_; }

  /// With that view's camera and seed.
  const Scene& scene_from(uint32_t view);
  std::shared_ptr<bake::Geometry> shapes() const { return shapes_; }

  /// Makes the model's folder, and takes away what an earlier run left unfinished.
  void begin_writing() const;
  /// Each returns a task that needs neither this object nor its memory.
  std::function<void()> writing_of(uint32_t view, Picture picture) const;
  /// Its transforms.json is the sign that a model is complete, so this comes last.
  std::function<void()> writing_of_records(const IdNames* names) const;

 private:
  std::filesystem::path picture_name(uint32_t view, const std::string& extension) const;
  std::vector<std::filesystem::path> files_of(uint32_t view) const;
  void read();
  bool has_moved_since_0_2() const;
  void plan_views();
  void load();

  const BatchOptions* options_;
  ModelReport report_;
  std::filesystem::path folder_;
  std::set<std::filesystem::path> inputs_;
  std::vector<uint32_t> missing_views_;
  bool has_records_ = false;
  Scene scene_;
  std::shared_ptr<bake::Geometry> shapes_;
  ViewSet views_{};
};

}  // namespace lambent::cli
