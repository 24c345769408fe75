#include "cli/batch/dispatcher.hpp"

#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "cli/signals.hpp"

namespace lambent::cli {

std::optional<BatchModel> Dispatcher::take(Need need) {
  const std::lock_guard lock(mutex_);
  // The last models must not wait behind a busy device while another has nothing to do.
  const size_t kept_back = need == Need::later ? 2 * (device_count_ - 1) : 0;
  if (models_.size() - next_ <= kept_back || stop_signal()) return std::nullopt;
  return models_[next_++];
}

void Dispatcher::close() {
  const std::lock_guard lock(mutex_);
  next_ = models_.size();
}

void Dispatcher::finish(const ModelOutcome& outcome) {
  const std::lock_guard lock(mutex_);
  const ModelReport& report = outcome.report;
  if (!outcome.was_complete || !ledger_.lists_as_done(report.model)) ledger_.record(report);
  pictures_ += outcome.pictures;
  ++(outcome.was_complete ? skipped_ : report.error ? failed_ : rendered_);
  if (outcome.was_complete) return;
  for (const std::string& warning : report.warnings) warn(warning);
  const std::string place = fmt::format("{}/{}", skipped_ + failed_ + rendered_, models_.size());
  const std::string file = report.model.file.string();
  for (const std::string& note : report.notes) tell("note", fmt::format("{}: {}", file, note));
  if (!report.error) return tell(place, file);
  const bool names_file = report.error->find(file) != std::string::npos;
  tell("error", (outcome.maker.empty() ? "" : outcome.maker + ": ") +
                    (names_file ? "" : file + ": ") + *report.error);
}

int Dispatcher::conclude(const std::string& device, double seconds) const {
  const size_t left = models_.size() - rendered_ - skipped_ - failed_;
  tell("rendered",
       fmt::format("{} pictures in {:.3g} s on {}; of {} models, {} are new, {} were there and {} "
                   "failed{}; see {}",
                   pictures_, seconds, device, models_.size(), rendered_, skipped_, failed_,
                   left > 0 ? fmt::format(", which leaves {} for another run", left) : "",
                   ledger_.manifest().string()));
  if (stop_signal()) return exit_status::after_signal(*stop_signal());
  return failed_ > 0 ? exit_status::bad_input : exit_status::done;
}

}  // namespace lambent::cli
