#include <fmt/core.h>
#include <unistd.h>

#include <cstring>

#include "cli/output.hpp"
#include "cli/view_options.hpp"

namespace lambent::cli {

// The viewer is a program of its own, so that this one needs neither X11 nor OpenGL.
Command view_command(char** argv) {
  return view_command([argv](ViewOptions& /*options*/) -> int {
    // A machine with no display is likely to lack the viewer's libraries too, and then it could not
    // say so.
    if (std::getenv("DISPLAY") == nullptr && std::getenv("WAYLAND_DISPLAY") == nullptr) {
      throw_no_display("DISPLAY is not set");
    }
    std::string viewer = program_folder() / "lambent-viewer";
    argv[1] = viewer.data();
    execv(argv[1], argv + 1);
    throw SystemError(
        fmt::format("cannot start {}: {}; scripts/run builds it", viewer, std::strerror(errno)));
  });
}

}  // namespace lambent::cli
