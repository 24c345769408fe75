// The viewer for a browser, on a thread of its own. The command line and Python both run this.
#pragma once

#include <future>

#include "lambent/scene/scene.hpp"
#include "options/render_options.hpp"

namespace lambent::viewer {

class RemoteScreen;

class ServedViewer {
 public:
  /// It shows `given` if there is one, and else the options' file. Throws InputError or SystemError
  /// if it cannot open the device or listen, or if this build has no server.
  explicit ServedViewer(std::shared_ptr<const options::ViewOptions> options,
                        std::shared_ptr<const Scene> given = nullptr);
  /// Ends it, whatever is unsaved.
  ~ServedViewer();
  ServedViewer(const ServedViewer&) = delete;
  ServedViewer& operator=(const ServedViewer&) = delete;

  /// With its token.
  std::string url() const;
  /// What to run on another machine to reach that address. Empty if none is needed.
  std::string tunnel_command() const;

  /// As closing a window does. With unsaved edits, the page asks about them.
  void ask_to_close();
  /// Returns whether it has ended within so many seconds. Throws what ended it, if anything did.
  bool wait(double seconds) const;

 private:
  std::shared_ptr<RemoteScreen> screen_;
  std::shared_future<void> running_;
};

}  // namespace lambent::viewer
