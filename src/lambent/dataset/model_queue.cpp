#include "lambent/dataset/model_queue.hpp"

#include <fmt/format.h>
#include <nettle/sha2.h>
#include <tbb/parallel_for.h>

#include <cstring>
#include <thread>

#include "lambent/io/file.hpp"

namespace lambent::dataset {
namespace {

namespace fs = std::filesystem;

constexpr size_t most_examined_at_once = 8;

bool has_current_name(const BatchModel& model) {
  return model.naming != FolderNaming::sha256 ||
         (model.hashed_stamp && model.hashed_stamp == stamp_of(model.file));
}

bool is_gone(const BatchModel& model) {
  std::error_code error;
  return !fs::exists(model.file, error);
}

}  // namespace

std::string sha256_of(const fs::path& file) {
  sha256_ctx context{};
  sha256_init(&context);
  const auto add = [&](std::string_view piece) {
    sha256_update(&context, piece.size(), reinterpret_cast<const uint8_t*>(piece.data()));
    return true;
  };
  errno = 0;
  if (!read_pieces(file, {0, size_of_file(file)}, add)) {
    throw InputError(fmt::format("cannot read {}: {}", file.string(),
                                 errno != 0 ? std::strerror(errno) : changed_while_loading));
  }
  std::array<uint8_t, SHA256_DIGEST_SIZE> digest{};
  sha256_digest(&context, digest.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

ModelQueue::ModelQueue(const BatchPlan& plan, BatchFolder& folder,
                       std::function<bool()> should_stop,
                       std::function<void(const ModelOutcome&)> on_decided)
    : plan_(plan),
      folder_(folder),
      should_stop_(std::move(should_stop)),
      on_decided_(std::move(on_decided)) {}

std::optional<ModelReport> ModelQueue::report_if_done(const BatchModel& model) const {
  if (!has_current_name(model) || !folder_.is_owner(model)) return std::nullopt;
  ModelFolder found(plan_, model);
  if (!plan_.job.tar) {
    return found.is_done_by_stamps() ? std::optional(found.report()) : std::nullopt;
  }
  const std::optional<PackedModel> packed = folder_.tars().find(model.folder);
  if (!packed || !packed->is_current ||
      !are_untouched(packed->sample.sources, model, plan_.job.load)) {
    return std::nullopt;
  }
  found.discard();  // A job may have been killed between packing it and removing it.
  return packed->report(model);
}

std::vector<ModelReport> ModelQueue::fill(std::vector<BatchModel> models) {
  std::vector<std::optional<ModelReport>> reports(models.size());
  tbb::parallel_for(size_t{0}, models.size(),
                    [&](size_t i) { reports[i] = report_if_done(models[i]); });
  std::vector<ModelReport> done;
  for (size_t i = 0; i < models.size(); ++i) {
    if (std::optional<ModelReport>& report = reports[i]) {
      done.push_back(std::move(*report));
    } else {
      models_.push_back(std::move(models[i]));
    }
  }
  return done;
}

std::future<ModelQueue::Examination> ModelQueue::examine(BatchModel model) const {
  const bool needs_hash = !has_current_name(model);
  Sources sources;
  if (const auto packed = folder_.find_packed(model.folder); packed && packed->is_current) {
    sources = packed->sample.sources;
  }
  const bool needs_reading = needs_hash || !sources.empty();
  std::packaged_task<Examination()> task(
      [model = std::move(model), sources = std::move(sources), load = plan_.job.load, needs_hash] {
        Examination found{model};
        try {
          if (needs_hash) {
            found.model.hashed_stamp = reliable_stamp_of(model.file);
            found.model.folder = sha256_of(model.file);
          }
          if (found.model.folder == model.folder)
            found.sample_sources = verify(sources, model, load);
        } catch (const InputError& error) {
          found.error = error.what();
        }
        return found;
      });
  std::future<Examination> result = task.get_future();
  // The task shares nothing with the job, so a stop need not wait for a large file or a slow disk.
  if (needs_reading) {
    std::thread(std::move(task)).detach();
  } else {
    task();
  }
  return result;
}

bool ModelQueue::wait_for(const std::future<Examination>& examination, ModelFeed::Need need) const {
  while (examination.wait_for(std::chrono::milliseconds(50)) == std::future_status::timeout) {
    if (need != ModelFeed::Need::now || should_stop_()) return false;
  }
  return true;
}

bool ModelQueue::has_lapsed(const BatchModel& owner) const {
  if (hashes_claimed_.contains(owner.folder) || has_current_name(owner)) return false;
  if (is_gone(owner)) return !folder_.is_finished(owner.folder);
  std::future<Examination> now = examine(owner);
  return wait_for(now, ModelFeed::Need::now) && now.get().model.folder != owner.folder;
}

std::optional<ModelReport> ModelQueue::decide(const Examination& examination) {
  const BatchModel& model = examination.model;
  if (!examination.error.empty()) return ModelReport{model, ModelStatus::failed, examination.error};
  if (model.naming == FolderNaming::sha256) {
    std::optional<BatchModel> owner = folder_.claim(model);
    if (owner && has_lapsed(*owner)) owner = folder_.claim(model, owner->key);
    if (owner) {
      return ModelReport{model, ModelStatus::skipped,
                         fmt::format("it has the same bytes as {}, which gets the folder; another "
                                     "--name-by would render both",
                                     owner->file.string())};
    }
    hashes_claimed_.insert(model.folder);
  }
  // A disk that is not mounted must not cost its models their samples.
  if (!plan_.job.tar || is_gone(model)) return std::nullopt;
  return folder_.renew_or_drop_sample(model, examination.sample_sources);
}

std::optional<BatchModel> ModelQueue::take(ModelFeed::Need need) {
  while (!pending().empty() && !should_stop_()) {
    while (examinations_.size() < std::min(pending().size(), most_examined_at_once)) {
      examinations_.push_back(examine(pending()[examinations_.size()]));
    }
    if (!wait_for(examinations_.front(), need)) break;
    std::future<Examination> front = std::move(examinations_.front());
    examinations_.pop_front();
    ++next_;
    const Examination examination = front.get();
    const std::optional<ModelReport> report = decide(examination);
    if (!report) return examination.model;
    on_decided_({.report = *report, .was_complete = report->status == ModelStatus::ok});
  }
  return std::nullopt;
}

}  // namespace lambent::dataset
