#include "cli/frames.hpp"

#include <algorithm>

#include "cli/arguments.hpp"
#include "cli/output.hpp"
#include "cli/progress_bar.hpp"
#include "cli/settings_text.hpp"
#include "cli/signals.hpp"
#include "cli/work_queue.hpp"
#include "lambent/device/team/team.hpp"
#include "lambent/io/load_cache.hpp"
#include "lambent/io/load_scene.hpp"
#include "lambent/io/output_file.hpp"
#include "lambent/io/picture_file.hpp"
#include "lambent/scene/defaults.hpp"
#include "lambent/scene/extent.hpp"
#include "lambent/scene/validate.hpp"

namespace lambent::cli {
namespace {

namespace fs = std::filesystem;

bool have_same_shapes(const Scene& a, const Scene& b) {
  const auto same_mesh = [](const Mesh& x, const Mesh& y) {
    return x.positions == y.positions && x.normals == y.normals && x.tangents == y.tangents &&
           x.uvs == y.uvs && x.colors == y.colors && x.triangles == y.triangles;
  };
  const auto same_place = [](const Instance& x, const Instance& y) {
    return x.mesh == y.mesh && x.transform == y.transform;
  };
  return std::ranges::equal(a.instances, b.instances, same_place) &&
         std::ranges::equal(a.meshes, b.meshes, same_mesh);
}

struct Pose {
  std::shared_ptr<const Scene> scene;
  std::shared_ptr<bake::Geometry> shapes;  ///< Null if they are those of the pose before.
  double load_seconds;
};

/// Poses a file, which it reads once.
class Poser {
 public:
  explicit Poser(const SceneOptions& options)
      : options_(options), load_(options.load_options()), start_(load_.time.value_or(0)) {
    inputs_ = options.inputs();
    inputs_.push_back(options.path());
    load_.cache = std::make_shared<LoadCache>();
    load_.warn = warn;
    load_.on_asset = [&](const fs::path& asset) { inputs_.push_back(asset); };
    const Scene scene = load_at(0);
    load_.warn = LoadOptions{}.warn;
    load_.on_asset = LoadOptions{}.on_asset;
    if (scene.animation_seconds == 0) warn(options.path().string() + " has no animation");
    if (scene.cameras.empty() || options.settings_for(scene.settings).shadow_catcher) {
      extent_ = extent_over(scene.animation_seconds);
    }
  }

  const std::vector<fs::path>& inputs() const { return inputs_; }

  /// With the settings that a checkpoint leaves free, since each process follows its own.
  Fingerprint fingerprint_of(const Frames& frames) {
    Scene scene = load_at(start_ + frames.last / frames.per_second);
    options_.apply(scene, extent_);
    validate_view(scene);
    Fingerprint parts = lambent::fingerprint_of(scene);
    for (const auto& [name, text] : texts_of(scene.settings)) parts.emplace(name, text);
    parts["--frames"] = fmt::format("{}:{}", frames.first, frames.last);
    parts["--fps"] = fmt::format("{}", frames.per_second);
    return parts;
  }

  Pose pose(double seconds) {
    const Stopwatch loading;
    auto scene = std::make_shared<Scene>(load_at(start_ + seconds));
    options_.apply(*scene, extent_);
    Pose pose{scene, nullptr, loading.seconds()};
    if (!last_ || !have_same_shapes(*scene, *last_)) {
      validate_shapes(*scene);
      pose.shapes = std::make_shared<bake::Geometry>(bake::bake_geometry(*scene));
    }
    last_ = scene;
    return pose;
  }

 private:
  Scene load_at(double seconds) {
    load_.time = seconds;
    return load_scene(options_.path(), load_);
  }

  // Of the whole animation, so that frames which are rendered apart fit together.
  WorldBounds extent_over(double seconds) {
    const int steps = seconds > 0 ? 32 : 1;
    WorldBounds extent;
    for (int i = 0; i <= steps; ++i) extent.extend(tight_bounds(load_at(seconds * i / steps)));
    return extent;
  }

  const SceneOptions& options_;
  LoadOptions load_;
  double start_;
  std::vector<fs::path> inputs_;
  std::optional<WorldBounds> extent_;
  std::shared_ptr<const Scene> last_;
};

RenderOptions for_frame(RenderOptions options, uint32_t frame) {
  for (fs::path& output : options.outputs) output = numbered_for_frame(output, frame);
  if (options.stats) options.stats = numbered_for_frame(*options.stats, frame);
  return options;
}

}  // namespace

Frames Frames::parse(std::string_view text) {
  const size_t colon = text.find(':');
  const auto first = try_number<uint32_t>(text.substr(0, colon));
  const auto last =
      colon == std::string_view::npos ? first : try_number<uint32_t>(text.substr(colon + 1));
  if (!first || !last || *first > *last || *last > 1'000'000'000) {
    throw InputError("expected FIRST:LAST, such as 0:47, found " + in_quotes(text));
  }
  return {*first, *last};
}

fs::path numbered_for_frame(const fs::path& path, uint32_t frame) {
  std::string stem = path.stem();
  if (stem.find('#') == std::string::npos) stem += ".####";
  const size_t end = stem.rfind('#') + 1;
  const size_t start = stem.find_last_not_of('#', end - 1) + 1;
  stem.replace(start, end - start, fmt::format("{:0{}}", frame, end - start));
  return path.parent_path() / (stem + path.extension().string());
}

int render_frames(RenderOptions& options, const Frames& frames, Cluster& cluster) {
  auto opening = options.start_devices();
  Poser poser(options.scene);
  const auto start_posing = [&](uint32_t frame) {
    return std::async(std::launch::async, &Poser::pose, &poser, frame / frames.per_second);
  };
  std::unique_ptr<Device> device = form_team(opening.get());
  const std::string name = name_of_team(device->name(), cluster.place().count);
  cluster.agree([&] { return poser.fingerprint_of(frames); }, *device);
  const fs::path first_output = numbered_for_frame(options.outputs[0], frames.first);
  check_writable(first_output);
  cluster.check_shared(first_output.parent_path());
  const uint32_t step = cluster.place().count;
  uint32_t frame = frames.first + cluster.place().index;
  std::future<Pose> next = start_posing(min(frame, frames.last));
  Renderer renderer(std::move(device));
  renderer.set_memory_limit(options.memory_limit);
  options.tell_device_note();

  catch_stop_signals();
  const Stopwatch stopwatch;
  std::optional<ProgressBar> bar(std::in_place, cluster);
  const uint32_t count = frames.last - frames.first + 1;
  const uint32_t turns = (count - 1) / step + 1;
  WorkQueue writing;
  uint32_t done = 0;
  for (; frame <= frames.last && !stop_signal(); frame += step, ++done) {
    const Pose pose = next.get();
    if (frame + step <= frames.last) next = start_posing(frame + step);
    const RenderOptions named = for_frame(options, frame);
    named.check_outputs(*pose.scene, poser.inputs());
    renderer.set_scene(*pose.scene, {pose.shapes != nullptr, true, false, true}, pose.shapes);
    const auto go_on = [&](double share) {
      bar->show((done + share) / turns);
      cluster.check_on_others();
      return !stop_signal();
    };
    if (!renderer.render(go_on)) break;
    writing.start([outputs = named.outputs, stats = named.stats, picture = renderer.picture(),
                   figures = stats_json(renderer.statistics(), pose.load_seconds)] {
      for (const fs::path& output : outputs) write_picture(output, picture);
      if (stats) write_file(*stats, figures);
    });
  }
  writing.finish();
  const uint64_t done_by_all = cluster.total(done);
  bar.reset();
  tell("wrote", fmt::format("{} of {} frames in {:.3g} s on {}, from {} on", done_by_all, count,
                            stopwatch.seconds(), name, first_output.string()));
  return stop_signal() ? exit_status::after_signal(*stop_signal()) : exit_status::done;
}

}  // namespace lambent::cli
