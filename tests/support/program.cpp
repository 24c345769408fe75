#include "support/program.hpp"

#include <fcntl.h>
#include <pty.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <future>
#include <utility>

#include "lambent/base/error.hpp"

namespace lambent::test {
namespace {

/// A pipe or a terminal that a child writes to.
class Channel {
 public:
  explicit Channel(bool terminal) {
    const int result = terminal ? openpty(ends_.data(), &ends_[1], nullptr, nullptr, nullptr)
                                : pipe2(ends_.data(), O_CLOEXEC);
    if (result != 0) throw SystemError("cannot open a pipe or terminal");
  }
  ~Channel() {
    for (const int end : ends_) close(end);
  }
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  int writing_end() const { return ends_[1]; }
  void stop_reading() { close(std::exchange(ends_[0], -1)); }

  /// All that the child writes until it ends.
  std::string drain() {
    close(std::exchange(ends_[1], -1));
    std::string text;
    std::array<char, 4096> buffer{};
    for (ssize_t count = 0; (count = read(ends_[0], buffer.data(), buffer.size())) > 0;) {
      text.append(buffer.data(), count);
    }
    return text;
  }

 private:
  std::array<int, 2> ends_{};
};

std::string program() {
  const char* path = std::getenv("LAMBENT_PROGRAM");
  return std::filesystem::absolute(path != nullptr ? path : LAMBENT_PROGRAM);
}

}  // namespace

Outcome run_lambent(const std::filesystem::path& folder, Arguments arguments,
                    const Surroundings& surroundings) {
  arguments.insert(arguments.begin(), program());
  if (surroundings.hide_gpus) arguments.insert(arguments.begin(), {"env", "CUDA_VISIBLE_DEVICES="});
  if (surroundings.most_file_blocks > 0) {
    arguments.insert(arguments.begin(), {"sh", "-c", R"(ulimit -f "$0" && exec "$@")",
                                         std::to_string(surroundings.most_file_blocks)});
  }
  std::vector<char*> words;
  for (std::string& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);

  Channel output(false);
  Channel errors(surroundings.terminal);
  if (surroundings.errors_unread) errors.stop_reading();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  posix_spawn_file_actions_adddup2(&actions, output.writing_end(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.writing_end(), STDERR_FILENO);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw SystemError("cannot start " + program());

  auto error_text = std::async(std::launch::async, [&] { return errors.drain(); });
  if (surroundings.meanwhile) surroundings.meanwhile(child);
  Outcome outcome{.output = output.drain(), .errors = error_text.get()};
  int status = 0;
  waitpid(child, &status, 0);
  outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return outcome;
}

}  // namespace lambent::test
