#include "viewer/gl/window.hpp"
#include "viewer/ui/app.hpp"

namespace lambent::viewer {
namespace {

int run_viewer(options::ViewOptions& options) {
  if (options.port)
    throw InputError("--serve: this program opens a window; run `lambent view --serve`");
  const auto thread_limit = options.render.limit_threads();
  Window window(options.interop);
  const std::unique_ptr<Session> session = start_session(options, window);
  App(window, *session, options).run();
  // A bake that is under way cannot be stopped, and need not be watched.
  window.hide();
  return options::exit_status::done;
}

}  // namespace
}  // namespace lambent::viewer

int main(int argc, char** argv) {
  using namespace lambent;
  return options::with_errors_reported([&] {
    return options::run_command_line(options::view_command(viewer::run_viewer), argc, argv);
  });
}
