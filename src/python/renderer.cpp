// A renderer that follows the edits to a scene.
#include "lambent/scene/validate.hpp"
#include "options/render_options.hpp"
#include "options/values.hpp"
#include "python/bindings.hpp"

namespace lambent::python {
namespace {

/// By name, as they are typed on a command line.
using GivenSettings = std::map<std::string, std::string>;

std::optional<Framing> framing_in(const GivenSettings& given) {
  if (!given.contains("framing")) return std::nullopt;
  return blaming("framing", [&] { return options::parse_framing(given.at("framing")); });
}

Settings with_given(Settings settings, const GivenSettings& given) {
  framing_in(given);
  std::vector<std::string_view> names{"framing"};
  for_each_setting(settings,
                   [&](std::string_view name, const auto&... /*rest*/) { names.push_back(name); });
  if (given.contains("spp") || given.contains("time")) {
    settings.spp.reset();
    settings.time.reset();
  }
  for (const auto& entry : given) {
    find_name("setting", entry.first, names);
    blaming(entry.first, [&] { options::set_setting(settings, entry.first, entry.second); });
  }
  return settings;
}

/// Puts a scene's view back when it goes, since a copy of the meshes to change would be slow.
class LentView {
 public:
  explicit LentView(Scene& scene)
      : scene_(scene),
        own_{.cameras = scene.cameras,
             .environment = scene.environment,
             .settings = scene.settings} {}
  ~LentView() {
    scene_.cameras.swap(own_.cameras);
    scene_.environment.swap(own_.environment);
    scene_.settings = own_.settings;
  }
  LentView(const LentView&) = delete;
  LentView& operator=(const LentView&) = delete;

 private:
  Scene& scene_;
  Scene own_;
};

std::vector<Camera> list_of(const std::optional<Camera>& camera) {
  return camera ? std::vector{*camera} : std::vector<Camera>{};
}

/// A mistake in the last view is to show before the first is rendered.
std::vector<Camera> checked_cameras(const std::vector<GivenView>& views) {
  std::vector<Camera> cameras;
  cameras.reserve(views.size());
  for (const GivenView& given : views) {
    blaming("views[" + std::to_string(cameras.size()) + "]", [&] { validate_view(given.view); });
    cameras.push_back(given.view.camera);
  }
  return cameras;
}

class SceneRenderer {
 public:
  SceneRenderer(std::shared_ptr<SharedScene> scene, const std::string& device,
                const std::optional<std::string>& threads,
                const std::optional<std::string>& memory_limit, const GivenSettings& given)
      : shared_(std::move(scene)) {
    with_given({}, given);
    DeviceChoice choice = blaming("device", [&] { return DeviceChoice::parse(device); });
    if (threads) {
      choice.threads = blaming(
          "threads", [&] { return options::parse_number(*threads, options::thread_range); });
    }
    renderer_.emplace(run_interruptibly([&](const auto& /*go_on*/) {
      return open_device(choice, [&](const std::string& text) { note_ = text; });
    }));
    if (memory_limit) {
      renderer_->set_memory_limit(
          blaming("memory_limit", [&] { return options::parse_bytes(*memory_limit); }));
    }
  }

  /// What has not yet been told to the user, if anything.
  std::string take_note() {
    const std::lock_guard lock(note_mutex_);
    return std::exchange(note_, {});
  }

  nb::dict times() {
    const RendererTimes so_far =
        in_turn([&](SharedScene& /*shared*/, const auto& /*go_on*/) { return renderer_->times(); });
    nb::dict seconds;
    seconds["uploading"] = so_far.uploading;
    seconds["tracing"] = so_far.tracing;
    seconds["denoising"] = so_far.denoising;
    seconds["developing"] = so_far.developing;
    return seconds;
  }

  /// For the pictures that start from now on.
  void set_scene(std::shared_ptr<SharedScene> scene) { shared_ = std::move(scene); }

  /// Returns the picture, and its statistics as JSON.
  std::pair<std::shared_ptr<Picture>, std::string> render(const GivenSettings& given,
                                                          const std::optional<Camera>& camera) {
    return in_turn([&](SharedScene& shared, const auto& go_on) {
      begin(shared, given, list_of(camera));
      const auto picture = std::make_shared<Picture>();
      if (finish(go_on)) {
        *picture = renderer_->noisy_picture();
        renderer_->denoise(*picture, go_on);
      }
      return std::pair{picture, dataset::stats_json(renderer_->statistics(), 0)};
    });
  }

  nb::dict render_on_device(const GivenSettings& given, const std::optional<Camera>& camera,
                            bool with_srgb) {
    return python_arrays_of_one(in_turn([&](SharedScene& shared, const auto& go_on) {
      begin(shared, given, list_of(camera));
      if (!finish(go_on)) return ViewArrays{};
      ViewArrays arrays = renderer_->make_arrays(1, {.srgb = with_srgb, .on_device = true});
      renderer_->develop_views(arrays, 0, go_on);
      return arrays;
    }));
  }

  /// Returns the arrays, and the number of samples that were dropped. There must be a view.
  std::pair<nb::dict, uint64_t> render_views(const GivenSettings& given,
                                             const std::vector<GivenView>& given_views,
                                             bool as_srgb, bool on_device) {
    const ViewArrays result = in_turn([&](SharedScene& shared, const auto& go_on) {
      const auto [cameras, seed] = begin(shared, given, checked_cameras(given_views));
      std::vector<View> views;
      views.reserve(given_views.size());
      for (const auto& [view, has_seed] : given_views) {
        views.push_back(view);
        views.back().camera = cameras[views.size() - 1];
        if (!has_seed) views.back().seed = seed;
      }
      ViewArrays arrays = renderer_->make_arrays(views.size(), {!as_srgb, as_srgb, on_device});
      renderer_->render_views(views, arrays, 0, [&](double /*share_done*/) { return go_on(); });
      return arrays;
    });
    return {python_arrays(result), result.nonfinite_samples};
  }

 private:
  /// What the scene and the settings have made of a request.
  struct Start {
    std::vector<Camera> cameras;
    uint64_t seed;
  };

  /// Runs `work(scene, go_on)` without the GIL, once no other thread is rendering.
  template <class Work>
  std::invoke_result_t<Work, SharedScene&, std::function<bool()>> in_turn(const Work& work) {
    const std::shared_ptr<SharedScene> shared = shared_;
    return run_interruptibly([&](const std::function<bool()>& go_on) {
      const std::unique_lock lock = take_turn(go_on);
      return work(*shared, go_on);
    });
  }

  /// Ctrl-C must not have to wait for another thread's picture.
  std::unique_lock<std::timed_mutex> take_turn(const std::function<bool()>& go_on) {
    while (!mutex_.try_lock_for(signal_interval)) {
      if (!go_on()) throw SystemError("interrupted");
    }
    return {mutex_, std::adopt_lock};
  }

  /// The light is chosen for the first picture, and stays until lights or materials are edited, so
  /// that a turntable does not flicker. Returns whether it was chosen now.
  bool add_light(Scene& scene, std::span<const Camera> cameras, const bake::BuildContext& build) {
    const Changes edits = renderer_->baked_scene().changes_in(scene, nullptr);
    if (edits.lights || edits.materials) light_.own_lights_suffice.reset();
    if (!LightChoice::is_open_for(scene)) light_ = {};
    light_.build = build;
    const bool was_chosen = light_.own_lights_suffice.has_value();
    if (light_.apply(scene, cameras) && !was_chosen) {
      const std::lock_guard lock(note_mutex_);
      note_ =
          "the file's own lights leave what the camera sees in the dark, so the studio is "
          "added; set_environment(\"none\") leaves it out";
    }
    return !was_chosen && light_.own_lights_suffice;
  }

  /// Bakes what has changed, and starts a picture from the first of the cameras. Without any, it
  /// takes the scene's.
  Start begin(SharedScene& shared, const GivenSettings& given, std::vector<Camera> cameras) {
    if (std::exchange(scene_serial_, shared.serial) != shared.serial) {
      baked_revision_.reset();
      light_ = {};
    }
    const std::lock_guard lock(shared.mutex);
    Scene& scene = shared.scene;
    const LentView view(scene);
    scene.settings = with_given(scene.settings, given);
    for (Camera& camera : cameras) camera = fitted_to_picture(camera, scene);
    if (cameras.empty()) cameras = {default_camera(scene, {}, framing_in(given))};
    const bool are_shapes_new = baked_revision_ != shared.shapes_revision;
    if (are_shapes_new) light_.shapes.reset();
    const auto choose_cutaway = [&] {
      if (!given.contains("cutaway")) scene.settings.cutaway |= needs_cutaway(scene);
    };
    choose_cutaway();  // The probe heeds it, and the studio may call for it too.
    bake::BuildContext build = renderer_->build_context();
    build.view_count = cameras.size();
    const bool has_probed = add_light(scene, cameras, build);
    scene.set_camera(cameras[0]);
    choose_cutaway();

    std::shared_ptr<bake::Geometry> shapes = has_probed ? light_.shapes : nullptr;
    if (!shapes && are_shapes_new) shapes = bake_shapes(scene, build);
    renderer_->update_scene(scene, shapes);
    baked_revision_ = shared.shapes_revision;
    return {std::move(cameras), scene.settings.seed};
  }

  bool finish(const std::function<bool()>& go_on) {
    return go_on() && renderer_->render([&](double /*share_done*/) { return go_on(); }) && go_on();
  }

  std::shared_ptr<SharedScene> shared_;  ///< The GIL guards it.
  std::mutex note_mutex_;
  std::string note_;
  std::timed_mutex mutex_;
  std::optional<Renderer> renderer_;
  uint64_t scene_serial_ = 0;  ///< Of the scene that the next two are about.
  std::optional<uint64_t> baked_revision_;
  LightChoice light_;
};

}  // namespace

void bind_renderer(nb::module_& module) {
  using Maybe = std::optional<std::string>;
  const auto maybe = nb::arg().none();
  nb::class_<SceneRenderer>(module, "Renderer")
      .def(nb::init<std::shared_ptr<SharedScene>, std::string, Maybe, Maybe, GivenSettings>(),
           nb::arg(), nb::arg(), maybe, maybe, nb::arg())
      .def("take_note", &SceneRenderer::take_note)
      .def("times", &SceneRenderer::times)
      .def("set_scene", &SceneRenderer::set_scene)
      .def("render_views", &SceneRenderer::render_views)
      .def("render", &SceneRenderer::render, nb::arg(), maybe)
      .def("render_on_device", &SceneRenderer::render_on_device, nb::arg(), maybe, nb::arg());
}

}  // namespace lambent::python
