#include "cli/process.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <ctime>

#include "options/console.hpp"

namespace lambent::cli {
namespace {

std::atomic<int> first_signal{0};
std::atomic<int64_t> first_signal_milliseconds{0};

// Programs such as `timeout` send a signal twice at once, which must not count as a second Ctrl-C.
void note_signal(int number) {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const int64_t milliseconds = now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
  if (int64_t first = 0; first_signal_milliseconds.compare_exchange_strong(first, milliseconds)) {
    first_signal = number;
  } else if (number == SIGINT && milliseconds - first >= 1000) {
    _exit(options::exit_status::after_signal(number));
  }
}

void handle_stop_signals(void (*handler)(int)) {
  struct sigaction action {};
  sigaction(SIGHUP, nullptr, &action);
  const bool ignores_hangups = action.sa_handler == SIG_IGN;
  action = {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  if (!ignores_hangups) sigaction(SIGHUP, &action, nullptr);
}

}  // namespace

void start_process(int argc, char** argv) {
  // A file that reaches the limit on its size is then a failed write, as on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  // Without a handler, the first process of a container would ignore these signals.
  handle_stop_signals([](int number) { _exit(options::exit_status::after_signal(number)); });
  run_worker_if_asked(argc, argv, console_callbacks());
}

void catch_stop_signals() {
  handle_stop_signals(note_signal);
  // Ctrl-C also ends a `tee` that takes the messages, and the picture must still be written.
  std::signal(SIGPIPE, SIG_IGN);
}

bool is_stopping() { return first_signal != 0; }

void forget_stop_signal() {
  first_signal = 0;
  first_signal_milliseconds = 0;
}

int stop_status_or(int otherwise) {
  return is_stopping() ? options::exit_status::after_signal(first_signal) : otherwise;
}

JobCallbacks console_callbacks() {
  const auto tell = [](Severity severity, const std::string& text) {
    options::tell(name_of(severity), text);
  };
  return {.on_message = tell, .on_start = catch_stop_signals, .should_stop = is_stopping};
}

}  // namespace lambent::cli
