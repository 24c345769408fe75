// The viewer for a browser, which takes the options of `lambent view` as text.
#include "python/given_options.hpp"
#include "viewer/web/served_viewer.hpp"

namespace lambent::python {
namespace {

using viewer::ServedViewer;

std::unique_ptr<ServedViewer> start_viewer(const GivenOptions& given, SharedScene* shared) {
  std::shared_ptr<const Scene> scene;
  if (shared != nullptr)
    scene = shared->read([](const Scene& own) { return std::make_shared<const Scene>(own); });
  std::unique_ptr<ServedViewer> served;
  const options::Command command = options::view_command([&](const options::ViewOptions& options) {
    served = std::make_unique<ServedViewer>(std::make_shared<options::ViewOptions>(options), scene);
    return 0;
  });
  take_options(given, command.options);
  const WithoutGil released;
  command.run();
  return served;
}

}  // namespace

void bind_viewer(nb::module_& module) {
  nb::class_<ServedViewer>(module, "ServedViewer")
      .def("url", &ServedViewer::url)
      .def("tunnel_command", &ServedViewer::tunnel_command)
      .def("wait", [](const ServedViewer& self, double seconds) {
        const WithoutGil released;
        return self.wait(seconds);
      });
  module.def(
      "start_viewer",
      [](const GivenOptions& given, SharedScene* shared) {
        return start_viewer(given, shared).release();
      },
      nb::arg(), nb::arg().none(), nb::rv_policy::take_ownership);
}

}  // namespace lambent::python
