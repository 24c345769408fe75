#include "lambent/io/importer/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <csignal>
#include <cstring>

#include "lambent/base/memory.hpp"
#include "lambent/io/importer/messages.hpp"

namespace lambent::importer {
namespace {

/// On a busy machine a process waits for much of its time, so the clock alone must be lenient.
constexpr double clock_per_processor_time = 5;
constexpr int milliseconds_between_checks = 20;

/// Returns an error number, or 0.
int spawn(std::vector<std::string> command, int socket, pid_t& id) {
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions{};
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);

  // A signal for the whole job must not look like a crash on this model.
  sigset_t signals;
  sigemptyset(&signals);
  for (const int each : {SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGUSR2}) sigaddset(&signals, each);
  posix_spawnattr_t attributes{};
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  const int error =
      posix_spawn(&id, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

int wait_for(pid_t id) {
  int status = 0;
  while (waitpid(id, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

}  // namespace

Process::Process(Program program) : program_(std::move(program)) {
  const auto fail = [&](int error) {
    throw SystemError(
        fmt::format("cannot start {}: {}", program_.command.at(0), std::strerror(error)));
  };
  std::array<int, 2> sockets{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) fail(errno);
  pid_t id = 0;
  const int error = spawn(program_.command, sockets[1], id);
  close(sockets[1]);
  if (error != 0) {
    close(sockets[0]);
    fail(error);
  }
  socket_ = sockets[0];
  id_ = id;
  const rlimit no_core_file{0, 0};
  prlimit(id, RLIMIT_CORE, &no_core_file, nullptr);
}

Process::~Process() {
  if (id_) kill(*id_, SIGKILL);
  close(socket_);
  if (id_) wait_for(*id_);
}

void Process::begin_task() {
  ++tasks_;
  seconds_waited_ = 0;
  limit_processor_time();
}

// The system enforces it, so a hung importer also ends if Lambent itself was killed.
void Process::limit_processor_time() const {
  rlimit limit{};
  if (!id_ || prlimit(*id_, RLIMIT_CPU, nullptr, &limit) != 0) return;
  limit.rlim_cur = min<rlim_t>(tasks_ * allowed(program_.seconds), limit.rlim_max);
  prlimit(*id_, RLIMIT_CPU, &limit, nullptr);
}

void Process::fail_for_time() const {
  throw InputError(fmt::format("{} did not finish reading it in {} seconds", program_.library,
                               allowed(program_.seconds)));
}

void Process::fail_for_death() {
  int status = 0;
  if (id_) {
    kill(*id_, SIGKILL);  // In case it has only closed its socket.
    status = wait_for(*std::exchange(id_, std::nullopt));
  }
  if (!WIFSIGNALED(status)) {
    throw InputError(fmt::format("{} stopped while reading it, with status {}", program_.library,
                                 WEXITSTATUS(status)));
  }
  if (WTERMSIG(status) == SIGXCPU) fail_for_time();
  throw InputError(fmt::format("{} crashed while reading it ({})", program_.library,
                               strsignal(WTERMSIG(status))));
}

void Process::wait_until(short event) {
  if (!id_) fail_for_death();
  for (pollfd wanted{.fd = socket_, .events = event};;) {
    const Stopwatch stopwatch;
    const bool is_ready = poll(&wanted, 1, milliseconds_between_checks) > 0;
    // A job that was suspended meanwhile has not been waiting.
    seconds_waited_ += min(stopwatch.seconds(), 1.0);
    if (is_ready) return;
    if (seconds_waited_ > clock_per_processor_time * static_cast<double>(allowed(program_.seconds)))
      fail_for_time();
    if (resident_memory(*id_) >> 20 > allowed(program_.megabytes)) {
      throw InputError(fmt::format("{} needs more than {} MB to read it", program_.library,
                                   allowed(program_.megabytes)));
    }
  }
}

void Process::write(std::string_view bytes) {
  while (!bytes.empty()) {
    wait_until(POLLOUT);
    const ssize_t count = ::send(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    // If it has gone, its last words or its death are found by `receive`.
    if (count < 0 && errno != EAGAIN && errno != EINTR) return;
    bytes.remove_prefix(max<ssize_t>(count, 0));
  }
}

std::string Process::read(uint64_t count) {
  program_.megabytes.for_bytes(bytes_sent_ >> 20).check(count >> 20);
  std::string bytes(count, '\0');
  for (size_t done = 0; done < count;) {
    wait_until(POLLIN);
    const ssize_t more = recv(socket_, &bytes[done], count - done, MSG_DONTWAIT);
    if (more == 0 || (more < 0 && errno != EAGAIN && errno != EINTR)) fail_for_death();
    done += max<ssize_t>(more, 0);
  }
  return bytes;
}

void Process::send(const nlohmann::json& json, std::string_view data) {
  bytes_sent_ += data.size();
  limit_processor_time();
  const std::string text = json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  const MessageHeader header{text.size(), data.size()};
  write(std::string(reinterpret_cast<const char*>(&header), sizeof header) + text);
  write(data);
}

Message Process::receive() {
  MessageHeader header;
  std::memcpy(&header, read(sizeof header).data(), sizeof header);
  return {JsonValue::parse(read(header.text_size)), read(header.data_size)};
}

}  // namespace lambent::importer
