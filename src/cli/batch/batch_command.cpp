#include <fmt/core.h>

#include "cli/batch/batch_run.hpp"
#include "cli/output.hpp"
#include "cli/signals.hpp"
#include "lambent/base/stopwatch.hpp"

namespace lambent::cli {
namespace {

/// Tells the user and the manifest of each model, and counts them.
class BatchTally {
 public:
  BatchTally(const Ledger& ledger, size_t model_count) : ledger_(ledger), total_(model_count) {}

  void add(const ModelOutcome& outcome) {
    const ModelReport& report = outcome.report;
    if (!outcome.was_complete || !ledger_.lists_as_done(report.model)) ledger_.record(report);
    pictures_ += outcome.pictures;
    ++(outcome.was_complete ? skipped_ : report.error ? failed_ : rendered_);
    if (outcome.was_complete) return;
    for (const std::string& warning : report.warnings) warn(warning);
    const std::string place = fmt::format("{}/{}", skipped_ + failed_ + rendered_, total_);
    const std::string file = report.model.file.string();
    if (!report.error) return tell(place, file);
    const bool names_file = report.error->find(file) != std::string::npos;
    tell("error", names_file ? *report.error : file + ": " + *report.error);
  }

  int conclude(const std::string& device, double seconds) const {
    tell(
        "rendered",
        fmt::format("{} pictures in {:.3g} s on {}; of {} models, {} are new, {} were there and {} "
                    "failed; see {}",
                    pictures_, seconds, device, total_, rendered_, skipped_, failed_,
                    ledger_.manifest().string()));
    if (stop_signal()) return exit_status::after_signal(*stop_signal());
    return failed_ > 0 ? exit_status::bad_input : exit_status::done;
  }

 private:
  const Ledger& ledger_;
  size_t total_;
  size_t rendered_ = 0, skipped_ = 0, failed_ = 0;
  uint64_t pictures_ = 0;
};

int run_batch(BatchOptions& options) {
  const Stopwatch stopwatch;
  const auto thread_limit = options.render.limit_threads();
  options.settle();
  std::future<std::unique_ptr<Device>> opening = options.render.start_device();
  const std::vector<BatchModel> models = find_models(options.inputs);
  if (models.empty()) throw InputError("there are no models to render");
  const Ledger ledger(options.out, options.recipe);

  BatchTally tally(ledger, models.size());
  size_t next = 0;
  BatchRun run(
      options, [&] { return next < models.size() ? std::optional(models[next++]) : std::nullopt; },
      [&](const ModelOutcome& outcome) { tally.add(outcome); });
  std::unique_ptr<Device> device = opening.get();
  options.render.tell_device_note();
  const std::string device_name = device->name();
  catch_stop_signals();
  run.run(std::move(device));
  ledger.tidy();
  return tally.conclude(device_name, stopwatch.seconds());
}

}  // namespace

Command batch_command() {
  const auto options = std::make_shared<BatchOptions>();
  return {"batch", "Render many models from many views", options->declare(),
          [=] { return run_batch(*options); }};
}

}  // namespace lambent::cli
