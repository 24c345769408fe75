// Keeps a batch going whatever a model does.
//
// Models are loaded and rendered in a worker process, so one that crashes a decoder, takes all the
// memory or never ends costs only that process. The worker works on several models at once, and any
// of them may be the cause. So each suspect gets a new worker to itself, and fails only if it
// crashes that one too.
#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <deque>

#include "lambent/base/memory.hpp"
#include "lambent/base/stopwatch.hpp"
#include "lambent/dataset/worker_process.hpp"
#include "lambent/io/file_stamp.hpp"

namespace lambent::dataset {
namespace {

/// Without `--model-timeout`, only loading has a limit: rendering takes as long as was asked for.
constexpr double usual_load_timeout = 600;
constexpr double watch_interval = 0.05;
/// When the batch is stopped, the worker has this long to write the pictures that it has finished.
constexpr double seconds_to_stop = 1;

[[noreturn]] void rethrow(const WorkerFailure& failure) {
  if (failure.kind == WorkerFailure::Kind::input) throw InputError(failure.message);
  throw SystemError(failure.message);
}

void fail(BatchModel model, const std::string& cause, ModelFeed& feed) {
  const std::string error = model.file.string() + ": " + cause;
  feed.finish({{std::move(model), ModelStatus::failed, error}});
}

BatchModel pop_front(std::deque<BatchModel>& models) {
  BatchModel first = std::move(models.front());
  models.pop_front();
  return first;
}

class Supervisor final : public BatchWorker {
 public:
  explicit Supervisor(BatchJob job)
      : job_(std::move(job)), worker_(std::make_unique<Worker>(job_, false)) {}

  const WorkerInfo& wait_until_ready() override {
    const std::optional<Message> message = worker_->process.channel().receive();
    if (!message) rethrow(cause_of_end(worker_->process.wait()));
    if (message->kind == Message::Kind::failure) rethrow(message->body);
    worker_->is_ready = true;
    return info_.emplace(message->body);
  }

  void run(ModelFeed& feed, const std::function<bool()>& should_stop) override {
    for (bool has_fed_all = false; serve(feed, should_stop);) {
      if (worker_->is_done && worker_->is_ready && worker_->assigned.empty()) {
        has_fed_all |= !worker_->is_alone;
      } else {
        recover(cause_of_end(worker_->process.wait()), feed);
      }
      if (has_fed_all && suspects_.empty() && interrupted_.empty()) return;
      worker_->process.wait();  // The next may need its memory.
      BatchJob job = job_;
      // A single model needs only one device.
      if (!suspects_.empty()) job.device.turn = job.device.turn.value_or(0);
      worker_ = std::make_unique<Worker>(job, !suspects_.empty());
    }
  }

 private:
  /// A model that the worker has taken and not finished.
  struct Assignment {
    BatchModel model;
    std::optional<FileStamp> stamp;
    ModelStage stage = ModelStage::waiting;
    double seconds = 0;  ///< Its share of the worker's time.
  };

  /// What is known of one worker.
  struct Worker {
    Worker(const BatchJob& job, bool alone) : process(job), is_alone(alone) {}

    WorkerProcess process;
    bool is_alone;  ///< It gets only one model, a suspect.
    bool is_ready = false;
    bool is_done = false;
    size_t models_given = 0;
    std::map<std::string, Assignment> assigned;  ///< By folder.
    std::optional<WorkerFailure> failure;
    bool has_timed_out = false;
  };

  /// Returns true when the worker is done or has ended, and false if the batch is to stop.
  bool serve(ModelFeed& feed, const std::function<bool()>& should_stop) {
    const MessageChannel& channel = worker_->process.channel();
    std::optional<Stopwatch> stopping;
    for (Stopwatch since_watch; !stopping || stopping->seconds() < seconds_to_stop;) {
      if (channel.wait(watch_interval)) {
        const std::optional<Message> message = channel.receive();
        if (!message) break;
        worker_->is_done = message->kind == Message::Kind::done;
        if (worker_->is_done) break;
        answer(*message, feed);
      }
      if (!stopping && should_stop()) {
        worker_->process.signal(SIGTERM);
        stopping.emplace();
      }
      if (const double seconds = since_watch.seconds(); seconds >= watch_interval) {
        since_watch = {};
        // A long gap means that the job was suspended, which is no model's fault.
        enforce_limits(min(seconds, 1.0), feed);
      }
    }
    return !should_stop();
  }

  void answer(const Message& message, ModelFeed& feed) {
    using enum Message::Kind;
    const MessageChannel& channel = worker_->process.channel();
    switch (message.kind) {
      case ready: return check_replacement(message.body);
      case take: return channel.send({Message::Kind::answer, assign(message.body, feed)});
      case confirm: feed.confirm(message.body); return channel.send({Message::Kind::answer});
      case stage:
        if (const auto held = worker_->assigned.find(message.body.at(0));
            held != worker_->assigned.end()) {
          held->second.stage = message.body.at(1);
        }
        return;
      case finish: return accept(message.body, feed);
      default: worker_->failure = message.body.get<WorkerFailure>();
    }
  }

  /// A worker that replaces another must see the same files and the same kind of device.
  void check_replacement(WorkerInfo info) {
    const WorkerInfo& first = info_.value();
    if (info.options != first.options || info.environment_digest != first.environment_digest) {
      throw InputError("the file of --env or --transforms has changed while the batch ran");
    }
    if (kind_of_device(info.device) != kind_of_device(first.device)) {
      throw SystemError(fmt::format("{} is lost: {}", first.device, info.device_note));
    }
    worker_->is_ready = true;
  }

  std::optional<BatchModel> assign(ModelFeed::Need need, ModelFeed& feed) {
    std::optional<BatchModel> model;
    if (worker_->is_alone) {
      if (worker_->models_given == 0) model = pop_front(suspects_);
    } else {
      model = interrupted_.empty() ? feed.take(need) : pop_front(interrupted_);
    }
    if (model) {
      ++worker_->models_given;
      worker_->assigned.emplace(model->folder, Assignment{*model, stamp_of(model->file)});
    }
    return model;
  }

  void accept(const ModelOutcome& outcome, ModelFeed& feed) {
    // It may have passed its time limit just before.
    if (worker_->assigned.erase(outcome.report.model.folder) == 0) return;
    if (outcome.may_succeed_alone && worker_->models_given > 1) {
      suspects_.push_back(outcome.report.model);
    } else {
      feed.finish(outcome);
    }
  }

  void enforce_limits(double seconds, ModelFeed& feed) {
    std::map<std::string, Assignment>& assigned = worker_->assigned;
    const auto is_at_work = [](const auto& held) {
      return held.second.stage != ModelStage::waiting;
    };
    // Models that are at work together slow each other, so they share the time.
    const auto at_work = static_cast<double>(std::ranges::count_if(assigned, is_at_work));
    const double share = min(1.0, static_cast<double>(info_.value().device_count) / at_work);
    std::erase_if(assigned, [&](auto& held) {
      if (!is_at_work(held)) return false;
      Assignment& assignment = assigned.at(held.first);
      assignment.seconds += share * seconds;
      const bool is_loading = assignment.stage == ModelStage::loading;
      const double limit = job_.model_timeout.value_or(is_loading ? usual_load_timeout : INFINITY);
      if (assignment.seconds <= limit) return false;
      worker_->has_timed_out = true;
      worker_->process.signal(SIGKILL);
      fail(assignment.model,
           fmt::format("it passed the --model-timeout of {} s while it was {}", limit,
                       is_loading ? "loading" : "rendering"),
           feed);
      return true;
    });

    // At a container's limit the system may kill all its processes, this one too.
    if (memory_limit_ && worker_->process.memory() > *memory_limit_ / 10 * 9) {
      worker_->failure = {"out of host memory: the container has " + bytes_text(*memory_limit_)};
      worker_->process.signal(SIGKILL);
    }
  }

  WorkerFailure cause_of_end(int wait_status) const {
    if (worker_->failure) return *worker_->failure;
    if (!WIFSIGNALED(wait_status)) {
      return {fmt::format("the worker process ended with status {}", WEXITSTATUS(wait_status))};
    }
    if (WTERMSIG(wait_status) == SIGKILL) {
      return {"the worker process was killed, most likely because it was out of host memory"};
    }
    return {fmt::format("the worker process crashed: {}", strsignal(WTERMSIG(wait_status)))};
  }

  /// After a worker has ended badly: fails its models or queues them again. Throws if none of them
  /// can be the cause.
  void recover(const WorkerFailure& failure, ModelFeed& feed) {
    const auto& assigned = worker_->assigned;
    if (worker_->has_timed_out) {
      for (const auto& [folder, assignment] : assigned) interrupted_.push_back(assignment.model);
      return;
    }
    const bool had_one_model = worker_->models_given == 1;
    if (assigned.empty() || (had_one_model && failure.kind != WorkerFailure::Kind::other))
      rethrow(failure);

    const bool was_any_at_work = std::ranges::any_of(
        assigned, [](const auto& held) { return held.second.stage != ModelStage::waiting; });
    for (const auto& [folder, assignment] : assigned) {
      const BatchModel& model = assignment.model;
      if (assignment.stage == ModelStage::loading && stamp_of(model.file) != assignment.stamp) {
        fail(model, changed_while_loading, feed);
      } else if (had_one_model) {
        fail(model, failure.message, feed);
      } else {
        const bool is_suspect = !was_any_at_work || assignment.stage != ModelStage::waiting;
        (is_suspect ? suspects_ : interrupted_).push_back(model);
      }
    }
  }

  BatchJob job_;
  std::optional<uint64_t> memory_limit_ = container_memory_limit();
  std::unique_ptr<Worker> worker_;
  std::optional<WorkerInfo> info_;      ///< Of the first worker.
  std::deque<BatchModel> suspects_;     ///< To be tried alone.
  std::deque<BatchModel> interrupted_;  ///< To be tried again as usual.
};

}  // namespace

std::unique_ptr<BatchWorker> start_supervised_worker(const BatchJob& job) {
  return std::make_unique<Supervisor>(job);
}

}  // namespace lambent::dataset
