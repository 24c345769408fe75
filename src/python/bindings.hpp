// The native half of the Python package. It is not public: the modules in lambent/ wrap it.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <future>
#include <map>
#include <mutex>
#include <thread>

#include "lambent/base/futures.hpp"
#include "lambent/lambent.hpp"
#include "python/part_ids.hpp"

namespace lambent::python {

namespace nb = nanobind;

using Triple = std::array<double, 3>;
/// The first three rows of a 4x4 matrix.
using MatrixRows = std::array<std::array<double, 4>, 3>;

inline Vec3d to_vector(const Triple& v) { return {v[0], v[1], v[2]}; }
inline Triple to_triple(Vec3d v) { return {v.x, v.y, v.z}; }

inline Transform to_transform(const MatrixRows& rows) {
  const auto column = [&](size_t i) { return Vec3d{rows[0][i], rows[1][i], rows[2][i]}; };
  return {column(0), column(1), column(2), column(3)};
}

/// Puts the argument's name before the message of an InputError.
template <class Work>
auto blaming(const std::string& argument, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError(argument + ": " + error.what());
  }
}

/// Names and messages from files need not be UTF-8.
inline nb::str to_text(std::string_view bytes) {
  return nb::steal<nb::str>(
      PyUnicode_DecodeUTF8(bytes.data(), static_cast<Py_ssize_t>(bytes.size()), "replace"));
}

/// Python before 3.14 ends a daemon thread that asks for the GIL during shutdown by unwinding it,
/// which from nanobind's guard would abort the process. Here it sleeps, as it does from 3.14 on.
class WithoutGil {
 public:
  WithoutGil() = default;
  ~WithoutGil() {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
    }
  }
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

/// A scene that several threads and renderers may use.
struct SharedScene {
  /// Whoever holds it must not wait for the GIL.
  std::mutex mutex;
  Scene scene;
  uint64_t shapes_revision = 0;  ///< A renderer finds other edits by comparing.
  /// Tells it from all other scenes, even from one that had its address before.
  const uint64_t serial = next_serial();

  template <class Use>
  auto read(const Use& use) {
    const std::unique_lock lock = lock_without_gil();
    return use(std::as_const(scene));
  }
  template <class Edit>
  auto edit(const Edit& change) {
    const std::unique_lock lock = lock_without_gil();
    return change(scene);
  }
  template <class Edit>
  auto edit_shapes(const Edit& change) {
    const std::unique_lock lock = lock_without_gil();
    ++shapes_revision;
    return change(scene);
  }

  // These are for use within `read` or an edit.
  PartIds& ids(PartList list) {
    ids_[list].extend_to(visit_list(scene, list, [](const auto& parts) { return parts.size(); }));
    return ids_[list];
  }
  PartId id_at(PartList list, size_t index) { return ids(list).all()->at(index); }
  uint32_t index_of(PartList list, PartId id) {
    if (const std::optional<uint32_t> index = ids(list).find(id)) return *index;
    throw InputError("the part has been removed from its scene");
  }
  /// Replaces the part that has this id, or adds one if there is no id. Returns its id.
  template <class Part>
  PartId store(PartList list, std::vector<Part>& parts, std::optional<PartId> id, Part part) {
    (id ? parts[index_of(list, *id)] : parts.emplace_back()) = std::move(part);
    return id ? *id : id_at(list, parts.size() - 1);
  }

 private:
  static uint64_t next_serial() {
    static std::atomic<uint64_t> count = 0;
    return ++count;
  }

  /// A renderer holds the mutex for as long as it bakes, and other threads must run meanwhile.
  std::unique_lock<std::mutex> lock_without_gil() {
    while (!mutex.try_lock()) {
      const WithoutGil released;
      const std::lock_guard wait(mutex);
    }
    return {mutex, std::adopt_lock};
  }

  ByList<PartIds> ids_;
};

/// How often signals are looked for.
inline constexpr std::chrono::milliseconds signal_interval{20};

/// Runs `work(go_on)` without the GIL, and raises what a signal handler raises meanwhile. It runs
/// on a thread of its own, which also leaves the caller's current CUDA device as it is.
template <class Work>
auto run_interruptibly(const Work& work) {
  std::atomic<bool> is_wanted = true;
  auto result = start_task([&] { return work([&] { return is_wanted.load(); }); });
  const auto has_ended = [&] {
    const WithoutGil released;
    return result.wait_for(signal_interval) == std::future_status::ready;
  };
  while (!has_ended()) {
    if (is_wanted && PyErr_CheckSignals() != 0) is_wanted = false;
  }
  if (!is_wanted) throw nb::python_error();
  return result.get();
}

/// Keeps `owner` alive for as long as Python uses the result.
inline nb::capsule holding(std::shared_ptr<const void> owner) {
  using Owner = std::shared_ptr<const void>;
  return {new Owner(std::move(owner)),
          [](void* held) noexcept { delete static_cast<Owner*>(held); }};
}

/// A view whose seed may be left to the settings.
struct GivenView {
  View view;
  bool has_seed = false;
};

/// By name, each of the shape (views, height, width, channels), without the last for one channel.
/// They are NumPy's unless they were asked for on the device.
nb::dict python_arrays(const ViewArrays& views);
/// The same for arrays of one view, without the first side.
nb::dict python_arrays_of_one(const ViewArrays& view);

void bind_scene(nb::module_& module, nb::class_<SharedScene>& scene_class);
void bind_meshes(nb::class_<SharedScene>& scene_class);
void bind_volumes(nb::class_<SharedScene>& scene_class);
void bind_lights(nb::module_& module, nb::class_<SharedScene>& scene_class);
void bind_parts(nb::module_& module, nb::class_<SharedScene>& scene_class);
void bind_dlpack(nb::module_& module);
void bind_pictures(nb::module_& module);
void bind_renderer(nb::module_& module);
void bind_batches(nb::module_& module);
void bind_viewer(nb::module_& module);

}  // namespace lambent::python
