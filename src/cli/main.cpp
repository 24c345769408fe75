#include <csignal>

#include "cli/cluster.hpp"
#include "cli/command.hpp"

int main(int argc, char** argv) {
  using namespace lambent::cli;
  // A file that reaches the limit on its size is then a failed write, as on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  Cluster alone;
  return with_errors_reported([&] {
    return run_command_line({render_command(alone), batch_command(alone), view_command(argv),
                             diff_command(), info_command(), devices_command()},
                            argc, argv);
  });
}
