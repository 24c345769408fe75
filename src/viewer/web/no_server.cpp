// Stands in for served_viewer.cpp in a build that lacks its libraries.
#include "viewer/web/served_viewer.hpp"

namespace lambent::viewer {

// NOLINTBEGIN(performance-unnecessary-value-param, readability-convert-member-functions-to-static)
ServedViewer::ServedViewer(std::shared_ptr<const options::ViewOptions> /*options*/,
                           std::shared_ptr<const Scene> /*given*/) {
  throw SystemError(
      "this Lambent was built without CivetWeb or Dear ImGui, so it cannot serve the viewer");
}
ServedViewer::~ServedViewer() = default;
std::string ServedViewer::url() const { return ""; }
std::string ServedViewer::tunnel_command() const { return ""; }
void ServedViewer::ask_to_close() {}
bool ServedViewer::wait(double /*seconds*/) const { return true; }
// NOLINTEND(performance-unnecessary-value-param, readability-convert-member-functions-to-static)

}  // namespace lambent::viewer
