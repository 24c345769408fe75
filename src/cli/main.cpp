#include <unistd.h>

#include <cstring>

#include "cli/commands.hpp"
#include "cli/process.hpp"

namespace lambent::cli {
namespace {

namespace fs = std::filesystem;

// The viewer is a program of its own, so that this one needs neither X11 nor OpenGL.
int start_viewer(char** argv) {
  // A machine with no display is likely to lack the viewer's libraries too, and then it could not
  // say so.
  if (std::getenv("DISPLAY") == nullptr && std::getenv("WAYLAND_DISPLAY") == nullptr) {
    throw_no_display("DISPLAY is not set");
  }
  std::string viewer = fs::read_symlink("/proc/self/exe").replace_filename("lambent-viewer");
  argv[1] = viewer.data();
  execv(argv[1], argv + 1);
  throw SystemError(
      fmt::format("cannot start {}: {}; scripts/run builds it", viewer, std::strerror(errno)));
}

}  // namespace

}  // namespace lambent::cli

int main(int argc, char** argv) {
  using namespace lambent::cli;
  start_process(argc, argv);
  lambent::dataset::Cluster alone;
  const Command view = view_command([&](ViewOptions& /*options*/) { return start_viewer(argv); });
  return with_errors_reported([&] {
    return run_command_line({render_command(alone), batch_command(alone), recipes_command(),
                             sheet_command(), view, diff_command(), info_command(),
                             devices_command(), install_denoiser_command(), install_usd_command()},
                            argc, argv);
  });
}
