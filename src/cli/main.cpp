#include "cli/commands.hpp"
#include "cli/process.hpp"

int main(int argc, char** argv) {
  using namespace lambent::cli;
  start_process(argc, argv);
  lambent::dataset::Cluster alone;
  return with_errors_reported([&] {
    return run_command_line(
        {render_command(alone), batch_command(alone), recipes_command(), sheet_command(),
         lambent::cli::view_command(argv), diff_command(), info_command(), devices_command(),
         install_denoiser_command(), install_usd_command()},
        argc, argv);
  });
}
