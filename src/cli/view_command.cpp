#include <unistd.h>

#include <cstring>

#include "cli/commands.hpp"
#include "cli/process.hpp"
#include "viewer/web/served_viewer.hpp"

namespace lambent::cli {
namespace {

// The window is a program of its own, so that this one needs neither X11 nor OpenGL.
int start_viewer(char** argv) {
  // A machine with no display is likely to lack the viewer's libraries too, and then it could not
  // say so.
  if (std::getenv("DISPLAY") == nullptr && std::getenv("WAYLAND_DISPLAY") == nullptr) {
    throw_no_display("DISPLAY is not set");
  }
  std::string viewer =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("lambent-viewer");
  argv[1] = viewer.data();
  execv(argv[1], argv + 1);
  throw SystemError(
      fmt::format("cannot start {}: {}; scripts/run builds it", viewer, std::strerror(errno)));
}

int serve_viewer(const ViewOptions& options) {
  const auto thread_limit = options.render.limit_threads();
  viewer::ServedViewer served(std::make_shared<ViewOptions>(options));
  catch_stop_signals();
  print(fmt::format("Open {}\n", served.url()));
  if (const std::string tunnel = served.tunnel_command(); !tunnel.empty())
    print(fmt::format("From another machine, first run there: {}\n", tunnel));
  while (!served.wait(0.1)) {
    if (!is_stopping()) continue;
    served.ask_to_close();
    if (served.wait(1)) break;
    tell("note", "the page asks about unsaved edits; Ctrl+C again within 5 seconds discards them");
    if (!served.wait(5)) forget_stop_signal();
  }
  return stop_status_or(exit_status::done);
}

}  // namespace

Command view_command(char** argv) {
  return options::view_command([argv](ViewOptions& options) {
    return options.port ? serve_viewer(options) : start_viewer(argv);
  });
}

}  // namespace lambent::cli
