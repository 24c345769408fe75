#include "lambent/base/version.hpp"
#include "python/bindings.hpp"

namespace lambent::python {
namespace {

void raise_as(const char* name, const std::exception& error) {
  const nb::object type = nb::module_::import_("lambent._errors").attr(name);
  PyErr_SetObject(type.ptr(), to_text(error.what()).ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    raise_as("InputError", error);
  } catch (const SystemError& error) {
    raise_as("MachineError", error);
  }
}

}  // namespace
}  // namespace lambent::python

NB_MODULE(_native, module) {
  using namespace lambent::python;
  nb::register_exception_translator(translate);
  // A daemon thread or a traceback may hold objects until the end, and that is no fault to report.
  nb::set_leak_warnings(false);
  module.attr("version") = to_text(lambent::version());
  nb::class_<SharedScene> scene_class(module, "Scene");
  bind_scene(module, scene_class);
  bind_meshes(scene_class);
  bind_volumes(scene_class);
  bind_lights(module, scene_class);
  bind_parts(module, scene_class);
  bind_dlpack(module);
  bind_pictures(module);
  bind_renderer(module);
  bind_batches(module);
  bind_viewer(module);
}
