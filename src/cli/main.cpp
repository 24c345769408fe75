#include "cli/command.hpp"

int main(int argc, char** argv) {
  using namespace lambent::cli;
  return with_errors_reported([&] {
    return run_command_line(
        {render_command(), view_command(argv), diff_command(), info_command(), devices_command()},
        argc, argv);
  });
}
