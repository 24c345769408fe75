// A batch's worker process: how it is started, and the messages between it and its supervisor.
#pragma once

#include <sys/types.h>

#include "lambent/dataset/pipeline.hpp"

namespace lambent::dataset {

/// The worker's last message, if an exception ends it.
struct WorkerFailure {
  enum class Kind : uint8_t { other, input, system };  ///< `other` includes bad_alloc and crashes.

  std::string message;
  Kind kind = Kind::other;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WorkerInfo, options, environment_digest, device, device_count,
                                   device_note)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WorkerFailure, message, kind)

struct Message {
  enum class Kind : uint8_t {
    // To the worker.
    job,
    answer,
    // From the worker. `take` and `confirm` get an answer, as in ModelFeed.
    ready,
    take,
    confirm,
    stage,  ///< A model's folder, and its ModelStage.
    finish,
    failure,
    done  ///< It has finished all that it was given, and is about to exit.
  };

  Kind kind;
  Json body{};
};

/// One end of a pair of sockets, which it owns.
class MessageChannel {
 public:
  explicit MessageChannel(int socket) : socket_(socket) {}
  ~MessageChannel();
  MessageChannel(const MessageChannel&) = delete;
  MessageChannel& operator=(const MessageChannel&) = delete;

  /// If the other end is closed it does nothing, and the next `receive` returns none.
  void send(const Message& message) const;
  /// None when the other end is closed.
  std::optional<Message> receive() const;
  /// Whether `receive` has something to return within this time. A signal cuts the wait short.
  bool wait(double seconds) const;

 private:
  int socket_;
};

/// This program again, as a child. It is killed when this object or the thread that made it ends.
class WorkerProcess {
 public:
  /// Throws SystemError.
  explicit WorkerProcess(const BatchJob& job);
  ~WorkerProcess();
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;

  const MessageChannel& channel() const { return *channel_; }
  void signal(int number) const;
  /// Its resident memory in bytes, without mapped files.
  uint64_t memory() const;
  /// Waits for its end, and returns the status that `waitpid` gives.
  int wait();

 private:
  std::optional<MessageChannel> channel_;
  std::optional<pid_t> id_;  ///< None once it has been waited for.
};

/// Runs the job in worker processes, and replaces one that crashes, hangs or runs out of memory. It
/// calls the feed only on the thread that calls `run`.
std::unique_ptr<BatchWorker> start_supervised_worker(const BatchJob& job);

}  // namespace lambent::dataset
