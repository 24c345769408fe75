#include "cli/commands.hpp"
#include "cli/process.hpp"
#include "options/batch_options.hpp"

namespace lambent::cli {
namespace {

void tell_summary(const BatchSummary& batch) {
  std::string text = fmt::format(
      "{} pictures in {:.3g} s on {}; of {} models, {} are new, {} were there and {} failed",
      batch.pictures, batch.seconds, batch.device, batch.models, batch.rendered, batch.already_done,
      batch.failed);
  if (batch.duplicates > 0)
    text += fmt::format("; {} skipped, as copies of others", batch.duplicates);
  if (batch.left() > 0) text += fmt::format(", which leaves {} for another run", batch.left());
  if (batch.skipped_files > 0) {
    text += fmt::format("; {} skipped, as files of other formats or links to nothing",
                        batch.skipped_files);
  }
  if (batch.unreadable_folders > 0) {
    text += fmt::format("; {} of the folders could not be read", batch.unreadable_folders);
  }
  tell("rendered", fmt::format("{}; see {}", text, batch.manifest.string()));
}

int run_batch(BatchJob job, dataset::Cluster& cluster) {
  job.use_worker_process = true;
  JobCallbacks callbacks = console_callbacks();
  callbacks.on_model = [](const std::filesystem::path& file, size_t finished, size_t total) {
    tell(fmt::format("{}/{}", finished, total), file.string());
  };

  const BatchSummary batch = dataset::render_batch(std::move(job), callbacks, cluster);
  if (!cluster.leads()) return stop_status_or(exit_status::done);
  tell_summary(batch);
  if (batch.found == 0) throw InputError("there are no models to render");
  const bool has_failures = batch.failed + batch.unreadable_folders > 0;
  return stop_status_or(has_failures ? exit_status::bad_input : exit_status::done);
}

}  // namespace

Command batch_command(dataset::Cluster& cluster) {
  const auto options = std::make_shared<BatchOptions>();
  return {"batch", "Render many models from many views", options->declare(),
          [options, &cluster] { return run_batch(options->job(), cluster); }};
}

}  // namespace lambent::cli
