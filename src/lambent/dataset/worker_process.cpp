#include "lambent/dataset/worker_process.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <thread>

#include "lambent/base/memory.hpp"
#include "lambent/dataset/background.hpp"
#include "lambent/dataset/recipe/recipe_json.hpp"
#include "lambent/dataset/text.hpp"

namespace lambent::dataset {
namespace {

/// The first argument of a worker. The second is the number of its socket.
constexpr std::string_view worker_command = "batch-worker";

/// Calls `move` with what is left of `bytes` until nothing is. Returns false if it ends before.
template <class Move>
bool move_all(std::span<char> bytes, const Move& move) {
  while (!bytes.empty()) {
    const ssize_t count = move(bytes.data(), bytes.size());
    if (count > 0) {
      bytes = bytes.subspan(count);
    } else if (count == 0 || errno != EINTR) {
      return false;
    }
  }
  return true;
}

/// What a worker needs of a job, except for the recipe.
auto fields_for_worker(auto& job) {
  auto& load = job.load;
  auto& device = job.device;
  return std::tie(job.out, job.memory_limit, load.allow_missing_textures, load.asset_root,
                  load.time, load.animation, load.scene, load.variant, load.model_up,
                  load.point_size, load.shutter, load.fps, load.collection, device.kind, device.gpu,
                  device.threads, device.more_gpus, device.all_gpus, device.turn);
}

Json pack_job(const BatchJob& job) {
  return Json::array({recipe_json(job.recipe), fields_for_worker(job)});
}

BatchJob unpack_job(const Json& packed) {
  BatchJob job{.recipe = read_recipe(JsonValue(Json(packed.at(0))))};
  size_t next = 0;
  std::apply([&](auto&... fields) { (packed.at(1).at(next++).get_to(fields), ...); },
             fields_for_worker(job));
  return job;
}

/// The worker's feed, which forwards each call to the supervisor. Any thread may call it.
class SupervisorLink final : public ModelFeed {
 public:
  explicit SupervisorLink(int socket) : channel_(socket) {}

  BatchJob receive_job() const { return unpack_job(receive()); }

  std::optional<BatchModel> take(Need need) override {
    return ask({Message::Kind::take, need}).get<std::optional<BatchModel>>();
  }
  void confirm(const std::set<std::filesystem::path>& files) override {
    ask({Message::Kind::confirm, files});
  }
  void set_stage(const BatchModel& model, ModelStage stage) override {
    send({Message::Kind::stage, Json::array({model.folder, stage})});
  }
  void finish(const ModelOutcome& outcome) override { send({Message::Kind::finish, outcome}); }

  void send(const Message& message) {
    const std::lock_guard lock(mutex_);
    channel_.send(message);
  }

  /// Ends the process. Nothing is unwound, since that would wait for models that are still loading.
  void abort(const std::exception& error) override {
    WorkerFailure failure{message_of(error)};
    if (dynamic_cast<const Error*>(&error) != nullptr) failure.kind = WorkerFailure::Kind::system;
    if (dynamic_cast<const InputError*>(&error) != nullptr)
      failure.kind = WorkerFailure::Kind::input;
    send({Message::Kind::failure, failure});
    std::_Exit(EXIT_FAILURE);
  }

 private:
  Json receive() const {
    std::optional<Message> message = channel_.receive();
    if (!message) std::_Exit(EXIT_FAILURE);
    return std::move(message->body);
  }

  Json ask(const Message& message) {
    const std::lock_guard lock(mutex_);
    channel_.send(message);
    return receive();
  }

  MessageChannel channel_;
  std::mutex mutex_;
};

}  // namespace

MessageChannel::~MessageChannel() { close(socket_); }

// Each message is its length, and then its kind and its body as CBOR.
void MessageChannel::send(const Message& message) const {
  std::string bytes = cbor_of(Json::array({message.kind, message.body}));
  const uint64_t size = bytes.size();
  bytes.insert(0, reinterpret_cast<const char*>(&size), sizeof size);
  move_all(bytes,
           [&](char* data, size_t count) { return ::send(socket_, data, count, MSG_NOSIGNAL); });
}

std::optional<Message> MessageChannel::receive() const {
  const auto read_some = [&](char* data, size_t count) { return read(socket_, data, count); };
  uint64_t size = 0;
  if (!move_all({reinterpret_cast<char*>(&size), sizeof size}, read_some)) return std::nullopt;
  std::string bytes(size, '\0');
  if (!move_all(bytes, read_some)) return std::nullopt;
  Json parts = Json::from_cbor(bytes);
  return Message{parts.at(0), std::move(parts.at(1))};
}

bool MessageChannel::wait(double seconds) const {
  pollfd wanted{.fd = socket_, .events = POLLIN};
  return poll(&wanted, 1, static_cast<int>(1000 * seconds)) > 0;
}

WorkerProcess::WorkerProcess(const BatchJob& job) {
  const auto fail = [](int error) {
    throw SystemError(fmt::format("cannot start a worker process: {}", std::strerror(error)));
  };
  std::array<int, 2> sockets{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) fail(errno);
  channel_.emplace(sockets[0]);

  std::array<std::string, 3> words{"lambent", std::string(worker_command),
                                   std::to_string(sockets[1])};
  const std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};
  posix_spawn_file_actions_t actions{};
  posix_spawn_file_actions_init(&actions);
  // Copying a descriptor onto itself keeps it open in the child.
  posix_spawn_file_actions_adddup2(&actions, sockets[1], sockets[1]);
  pid_t id = 0;
  const int error =
      posix_spawn(&id, job.worker_program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(sockets[1]);
  if (error != 0) fail(error);
  id_ = id;
  channel_->send({Message::Kind::job, pack_job(job)});
}

// Another thread waits for it, since the system can take seconds to free a large process's memory.
WorkerProcess::~WorkerProcess() {
  signal(SIGKILL);
  if (id_) std::thread(waitpid, *id_, nullptr, 0).detach();
}

void WorkerProcess::signal(int number) const {
  if (id_) kill(*id_, number);
}

uint64_t WorkerProcess::memory() const { return resident_memory(id_.value_or(0)); }

int WorkerProcess::wait() {
  int status = 0;
  while (id_ && waitpid(*id_, &status, 0) < 0 && errno == EINTR) {
  }
  id_.reset();
  return status;
}

}  // namespace lambent::dataset

void lambent::run_worker_if_asked(int argc, char** argv, const JobCallbacks& callbacks) {
  using namespace dataset;
  const std::optional<int> socket =
      argc == 3 && argv[1] == worker_command ? try_number<int>(argv[2]) : std::nullopt;
  if (!socket) return;
  // If the supervisor has ended already, the first `receive` notices.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_NAME, "lambent-worker");
  share_heaps_among_threads();
  SupervisorLink supervisor(*socket);
  std::unique_ptr<BatchWorker> worker;  // Declared here so that an exception does not destroy it.
  try {
    const BatchJob job = supervisor.receive_job();
    const auto thread_limit = limit_threads(job.device);
    worker = start_local_worker(job);
    supervisor.send({Message::Kind::ready, worker->wait_until_ready()});
    callbacks.on_start();
    worker->run(supervisor, callbacks.should_stop);
    if (callbacks.should_stop()) std::_Exit(EXIT_FAILURE);
    // Closing a GPU takes longer than a small batch, so a caller that reads our output is let go
    // first.
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    supervisor.send({Message::Kind::done});
    std::_Exit(EXIT_SUCCESS);
  } catch (const std::exception& error) {
    supervisor.abort(error);
  }
}
