// Rendering an animation: while one frame renders, the next is posed and the last is written.
#include <fmt/core.h>

#include <algorithm>

#include "lambent/base/stopwatch.hpp"
#include "lambent/dataset/background.hpp"
#include "lambent/dataset/cluster.hpp"
#include "lambent/dataset/output_checks.hpp"
#include "lambent/dataset/text.hpp"
#include "lambent/device/multi/multi_device.hpp"
#include "lambent/io/load_cache.hpp"
#include "lambent/io/load_scene.hpp"
#include "lambent/io/output_file.hpp"
#include "lambent/io/picture_file.hpp"
#include "lambent/scene/extent.hpp"
#include "lambent/scene/validate.hpp"

namespace lambent::dataset {
namespace {

namespace fs = std::filesystem;

bool have_same_shapes(const Scene& a, const Scene& b) {
  const auto same_mesh = [](const Mesh& x, const Mesh& y) {
    return x.positions == y.positions && x.normals == y.normals && x.tangents == y.tangents &&
           x.uvs == y.uvs && x.colors == y.colors && x.triangles == y.triangles &&
           x.point_radius == y.point_radius && x.motion == y.motion;
  };
  const auto same_place = [](const Instance& x, const Instance& y) {
    return x.mesh == y.mesh && x.transform == y.transform && x.motion == y.motion;
  };
  return std::ranges::equal(a.instances, b.instances, same_place) &&
         std::ranges::equal(a.meshes, b.meshes, same_mesh);
}

/// From the start to the end, in equal steps.
std::vector<double> times_across(double duration, int steps) {
  std::vector<double> times{0};
  for (int i = 1; i <= steps && duration > 0; ++i) times.push_back(duration * i / steps);
  return times;
}

/// Reads a file once, and poses it at any time after `job.load.time`. It chooses one camera, light
/// and ground for the whole animation, so that frames which are rendered apart fit together.
class Poser {
 public:
  Poser(const AnimationJob& job, const JobCallbacks& callbacks, bake::BuildContext build)
      : file_(job.file),
        overrides_(job.overrides),
        load_(job.load),
        start_(load_.time.value_or(0)),
        shutter_(std::exchange(load_.shutter, 0.0)),
        tracks_flow_(std::exchange(load_.tracks_flow, false) || overrides_.settings.aov.has_flow()),
        inputs_{file_},
        build_(std::move(build)) {
    build_.overlaps_rendering = job.last_frame > job.first_frame;
    decisions_.light.build = build_;
    if (const EnvironmentMap* map = overrides_.environment_map()) {
      inputs_.push_back(map->file);
      if (!map->image) overrides_.environment = load_environment_map(map->file);
    }
    load_.fps = job.fps;
    load_.cache = std::make_shared<LoadCache>();
    load_.warn = callbacks.sink(Severity::warning);
    load_.on_asset = [&](const fs::path& asset) { inputs_.push_back(asset); };
    Scene first = load_at(0);
    if (first.animation_seconds == 0) load_.warn(file_.string() + " has no animation");
    // Later poses would only repeat the warnings and the files.
    load_.warn = LoadOptions{}.warn;
    load_.on_asset = LoadOptions{}.on_asset;
    const bool may_light_itself =
        first.is_model && !first.cameras.empty() && !overrides_.environment;
    if (may_light_itself && choose_light(first.animation_seconds)) {
      callbacks.on_message(Severity::note, studio_note);
    }
    measure(std::move(first));
  }

  const std::vector<fs::path>& inputs() const { return inputs_; }
  /// Around the whole animation, if the settings have an AOV of positions.
  std::optional<WorldBounds> position_bounds() const { return position_bounds_; }

  /// With the overrides applied.
  Scene scene_at(double seconds) {
    LoadOptions moving = load_;
    moving.time = start_ + seconds;
    moving.shutter = shutter_;
    moving.tracks_flow = tracks_flow_;
    Scene scene = load_scene(file_, moving);
    overrides_.apply(scene, decisions_);
    return scene;
  }

  /// The same, with its shapes baked.
  Pose pose(double seconds) {
    const Stopwatch loading;
    Pose pose{std::make_shared<Scene>(scene_at(seconds)), nullptr, loading.seconds()};
    pose.shapes = shapes_of(pose.scene);
    return pose;
  }

 private:
  Scene load_at(double seconds) {
    load_.time = seconds;
    return load_scene(file_, load_);
  }

  /// Fits the camera, the ground and the range of the position AOV to the whole animation.
  void measure(Scene first) {
    overrides_.apply_settings(first);
    const Settings& settings = first.settings;
    const bool needs_camera = first.cameras.empty();
    const bool has_positions = settings.aov.has(Aov::position);
    if (!needs_camera && !settings.shadow_catcher && !has_positions) return;

    std::optional<TightFraming> fit = needs_camera ? overrides_.start_framing(first) : std::nullopt;
    WorldBounds extent;
    WorldBounds all_vertices;
    for (const double time : times_across(first.animation_seconds, 32)) {
      const Scene scene = load_at(time);
      if (settings.shadow_catcher || has_positions) extent.extend(tight_bounds(scene));
      if (fit) fit->add(scene);
      if (needs_camera && !fit) all_vertices.extend(vertex_bounds(scene));
    }
    if (needs_camera) {
      decisions_.camera =
          fit ? overrides_.finish_framing(*fit, first)
              : framing_camera(all_vertices, frame_size(first), overrides_.fov_or_default());
    }
    if (extent.empty()) return;
    if (settings.shadow_catcher) decisions_.ground_height = extent.low.y;
    // Between the times that were measured, a shape may swing further out.
    const Vec3d margin = Vec3d::all(max_component(extent.size()) / 4);
    if (has_positions) position_bounds_ = WorldBounds{extent.low - margin, extent.high + margin};
  }

  /// Lights may fade in or out on purpose, so it is enough that they light one pose. Returns
  /// whether the user should be told `studio_note`.
  bool choose_light(double duration) {
    bool needs_note = false;
    for (const double time : times_across(duration, 4)) {
      const auto scene = std::make_shared<Scene>(load_at(time));
      if (!LightChoice::is_open_for(*scene)) continue;
      overrides_.apply_settings(*scene);
      Decisions trial{.light = {.shapes = shapes_of(scene)}};
      needs_note = overrides_.apply(*scene, trial);
      if (needs_note) continue;
      decisions_.light.own_lights_suffice = true;
      return false;
    }
    decisions_.light.own_lights_suffice = false;
    return needs_note;
  }

  std::shared_ptr<bake::Geometry> shapes_of(const std::shared_ptr<const Scene>& scene) {
    if (!baked_scene_ || !have_same_shapes(*scene, *baked_scene_)) {
      baked_shapes_ = bake_shapes(*scene, build_);
    }
    baked_scene_ = scene;
    return baked_shapes_;
  }

  fs::path file_;
  Overrides overrides_;
  LoadOptions load_;
  double start_;
  // Poses that are only measured are loaded without these.
  std::optional<double> shutter_;
  bool tracks_flow_;
  std::vector<fs::path> inputs_;
  bake::BuildContext build_;
  Decisions decisions_;
  std::optional<WorldBounds> position_bounds_;

  std::shared_ptr<const Scene> baked_scene_;
  std::shared_ptr<bake::Geometry> baked_shapes_;
};

/// What all processes must agree on. Each renders whole frames, so that includes every setting.
Fingerprint animation_fingerprint(Poser& poser, const AnimationJob& job) {
  const Scene scene = poser.scene_at(job.last_frame / job.fps);
  validate_view(scene);
  Fingerprint parts = fingerprint_of(scene);
  for (const auto& [name, text] : texts_of(scene.settings)) parts.emplace(name, text);
  parts["--frames"] = fmt::format("{}:{}", job.first_frame, job.last_frame);
  parts["--fps"] = fmt::format("{}", job.fps);
  return parts;
}

fs::path numbered_for_frame(const fs::path& path, uint32_t frame) {
  std::string stem = path.stem();
  if (stem.find('#') == std::string::npos) stem += ".####";
  const size_t end = stem.rfind('#') + 1;
  const size_t start = stem.find_last_not_of('#', end - 1) + 1;
  stem.replace(start, end - start, fmt::format("{:0{}}", frame, end - start));
  return path.parent_path() / (stem + path.extension().string());
}

/// Renders one frame, and returns the task that writes its files, or none if `progress` stopped it.
std::function<void()> render_frame(const AnimationJob& job, uint32_t frame, const Poser& poser,
                                   const Pose& pose, Renderer& renderer,
                                   const Renderer::Progress& progress) {
  std::vector<fs::path> outputs = job.outputs;
  for (fs::path& output : outputs) output = numbered_for_frame(output, frame);
  std::optional<fs::path> stats;
  if (job.stats) stats = numbered_for_frame(*job.stats, frame);
  check_outputs(outputs, stats, *pose.scene, poser.inputs());

  renderer.update_scene(*pose.scene, pose.shapes);
  if (!renderer.render(progress)) return {};
  Picture picture =
      renderer.noisy_picture(0, forms_for(outputs, {.bounds = poser.position_bounds()}));
  renderer.denoise(picture);
  return [outputs, stats, picture = std::move(picture),
          figures = stats_json(renderer.statistics(), pose.load_seconds),
          series = PictureSeries{.bounds = poser.position_bounds()}] {
    for (const fs::path& output : outputs) write_picture(output, picture, series);
    if (stats) write_file(*stats, figures);
  };
}

bool arrives_before_stop(const std::future<Pose>& pose, const JobCallbacks& callbacks) {
  while (!callbacks.should_stop()) {
    if (pose.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready) return true;
  }
  return false;
}

}  // namespace

AnimationSummary render_animation(const AnimationJob& job, const JobCallbacks& callbacks,
                                  Cluster& cluster, std::future<Pose>& next_pose) {
  if (job.outputs.empty()) throw InputError("the animation has no output file");
  if (job.first_frame > job.last_frame || job.last_frame > last_frame_number || !(job.fps > 0)) {
    throw InputError("the animation's range of frames or its frame rate is invalid");
  }
  Opening opening = start_opening(job.device, job.memory_limit);
  const auto poser = std::make_shared<Poser>(job, callbacks, opening.build);
  OpenedDevices opened = opening.devices.get();
  std::unique_ptr<Device> device = combine_devices(std::move(opened.devices));
  const auto [rank, ranks] = cluster.place();
  AnimationSummary summary{.device = name_of_devices(device->name(), ranks),
                           .first_file = numbered_for_frame(job.outputs[0], job.first_frame)};
  cluster.agree([&] { return animation_fingerprint(*poser, job); }, device->name(),
                device->batch_capacity());
  check_writable(summary.first_file);
  cluster.check_shared(summary.first_file.parent_path());

  const auto start_posing = [&](uint32_t frame) {
    next_pose = start_task([poser, seconds = frame / job.fps] { return poser->pose(seconds); });
  };
  start_posing(min(job.first_frame + rank, job.last_frame));
  Renderer renderer(std::move(device));
  renderer.set_memory_limit(job.memory_limit);
  if (!opened.note.empty()) callbacks.on_message(Severity::note, opened.note);
  callbacks.on_start();

  const Stopwatch stopwatch;
  const uint32_t frames_per_rank = (job.last_frame - job.first_frame) / ranks + 1;
  uint32_t done = 0;
  const auto progress = [&](double of_frame) {
    callbacks.on_progress((done + of_frame) / frames_per_rank);
    cluster.check_on_others();
    return !callbacks.should_stop();
  };
  WorkQueue writing;
  for (uint32_t frame = job.first_frame + rank; frame <= job.last_frame; frame += ranks, ++done) {
    if (!arrives_before_stop(next_pose, callbacks)) break;
    const Pose pose = next_pose.get();
    if (frame + ranks <= job.last_frame) start_posing(frame + ranks);
    std::function<void()> write = render_frame(job, frame, *poser, pose, renderer, progress);
    if (!write) break;
    writing.start(std::move(write));
  }
  writing.finish();
  summary.frames = cluster.total(done);
  summary.seconds = stopwatch.seconds();
  return summary;
}

}  // namespace lambent::dataset

lambent::AnimationSummary lambent::render_animation(const AnimationJob& job,
                                                    const JobCallbacks& callbacks) {
  const auto thread_limit = dataset::limit_threads(job.device);
  dataset::Cluster alone;
  std::future<dataset::Pose> next_pose;
  return dataset::render_animation(job, callbacks, alone, next_pose);
}
