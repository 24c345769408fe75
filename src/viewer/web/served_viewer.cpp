#include "viewer/web/served_viewer.hpp"

#include <fmt/core.h>
#include <pwd.h>
#include <unistd.h>

#include "viewer/ui/app.hpp"
#include "viewer/web/remote_screen.hpp"

namespace lambent::viewer {

ServedViewer::ServedViewer(std::shared_ptr<const options::ViewOptions> options,
                           std::shared_ptr<const Scene> given)
    : screen_(std::make_shared<RemoteScreen>(options->address, options->port.value_or(0))) {
  std::promise<void> started;
  std::future<void> has_started = started.get_future();
  running_ = std::async(
      std::launch::async, [screen = screen_.get(), options = std::move(options),
                           given = std::move(given), promise = std::move(started)]() mutable {
        // If the device fails, this promise is broken, and the error is that of the task.
        std::promise<void> own = std::move(promise);
        const std::unique_ptr<Session> session = start_session(*options, *screen, given);
        own.set_value();
        screen->take_turns([&] { App(*screen, *session, *options).run(); });
        screen->say_farewell();
      });
  try {
    has_started.get();
  } catch (const std::future_error&) {
    running_.get();
  }
}

ServedViewer::~ServedViewer() {
  screen_->ask_to_close(/*is_forced=*/true);
  running_.wait();
}

std::string ServedViewer::url() const { return screen_->server().url(); }

std::string ServedViewer::tunnel_command() const {
  const Server& server = screen_->server();
  if (!server.access().is_loopback()) return "";
  const passwd* user = getpwuid(geteuid());
  return fmt::format("ssh -N -L {0}:{1}:{0} {2}{3}", server.port(), server.access().host_name(),
                     user != nullptr ? std::string(user->pw_name) + "@" : "", machine_name());
}

void ServedViewer::ask_to_close() { screen_->ask_to_close(/*is_forced=*/false); }

bool ServedViewer::wait(double seconds) const {
  if (running_.wait_for(std::chrono::duration<double>(seconds)) != std::future_status::ready)
    return false;
  running_.get();
  return true;
}

}  // namespace lambent::viewer
