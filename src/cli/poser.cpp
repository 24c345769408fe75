#include "cli/poser.hpp"

#include <algorithm>
#include <utility>

#include "cli/output.hpp"
#include "lambent/base/stopwatch.hpp"
#include "lambent/io/load_cache.hpp"
#include "lambent/io/load_scene.hpp"
#include "lambent/scene/extent.hpp"

namespace lambent::cli {
namespace {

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

/// From the start to the end, in equal steps.
std::vector<double> times_across(double duration, int steps) {
  std::vector<double> times{0};
  for (int i = 1; i <= steps && duration > 0; ++i) times.push_back(duration * i / steps);
  return times;
}

}  // namespace

Poser::Poser(const SceneOptions& options)
    : options_(options), load_(options.load_options()), start_(load_.time.value_or(0)) {
  inputs_ = options.inputs();
  inputs_.push_back(options.path());
  load_.cache = std::make_shared<LoadCache>();
  load_.warn = warn;
  load_.on_asset = [&](const std::filesystem::path& asset) { inputs_.push_back(asset); };
  Scene first = load_at(0);
  load_.warn = LoadOptions{}.warn;
  load_.on_asset = LoadOptions{}.on_asset;
  if (first.animation_seconds == 0) warn(options.path().string() + " has no animation");
  if (first.is_model && !first.cameras.empty() && !options.gives_environment()) {
    choose_light(first.animation_seconds);
  }
  measure(std::move(first));
}

Scene Poser::load_at(double seconds) {
  load_.time = seconds;
  return load_scene(options_.path(), load_);
}

void Poser::measure(Scene first) {
  options_.apply_settings(first);
  const Settings& settings = first.settings;
  const bool needs_camera = first.cameras.empty();
  const bool has_positions = settings.aov.has(Aov::position);
  if (!needs_camera && !settings.shadow_catcher && !has_positions) return;

  std::optional<TightFraming> fit = needs_camera ? options_.start_framing(first) : std::nullopt;
  WorldBounds extent;
  WorldBounds all_vertices;
  for (const double time : times_across(first.animation_seconds, 32)) {
    const Scene scene = load_at(time);
    if (settings.shadow_catcher || has_positions) extent.extend(tight_bounds(scene));
    if (fit) fit->add(scene);
    if (needs_camera && !fit) all_vertices.extend(vertex_bounds(scene));
  }
  if (needs_camera) {
    decisions_.camera = fit ? options_.finish_framing(*fit, first)
                            : framing_camera(all_vertices, frame_size(first), options_.fov());
  }
  if (extent.empty()) return;
  if (settings.shadow_catcher) decisions_.ground_height = extent.low.y;
  // Between the times that were measured, a shape may swing further out.
  const Vec3d margin = Vec3d::all(max_component(extent.size()) / 4);
  if (has_positions) position_bounds_ = WorldBounds{extent.low - margin, extent.high + margin};
}

// Lights that fade in or out are meant, so it is enough that they light one pose.
void Poser::choose_light(double duration) {
  bool needs_note = false;
  for (const double time : times_across(duration, 4)) {
    const auto scene = std::make_shared<Scene>(load_at(time));
    if (!LightChoice::is_open_for(*scene)) continue;
    options_.apply_settings(*scene);
    Decisions trial{.light = {.shapes = shapes_of(scene)}};
    needs_note = options_.apply(*scene, trial);
    if (needs_note) continue;
    decisions_.light.own_lights_suffice = true;
    return;
  }
  decisions_.light.own_lights_suffice = false;
  if (needs_note) tell("note", studio_note);
}

std::shared_ptr<bake::Geometry> Poser::shapes_of(const std::shared_ptr<const Scene>& scene) {
  if (!baked_scene_ || !have_same_shapes(*scene, *baked_scene_)) {
    baked_shapes_ = bake_shapes(*scene);
    are_shapes_handed_out_ = false;
  }
  baked_scene_ = scene;
  return baked_shapes_;
}

Scene Poser::scene_at(double seconds) {
  Scene scene = load_at(start_ + seconds);
  options_.apply(scene, decisions_);
  return scene;
}

Pose Poser::pose(double seconds) {
  const Stopwatch loading;
  Pose pose{std::make_shared<Scene>(scene_at(seconds)), nullptr, loading.seconds()};
  const std::shared_ptr<bake::Geometry> shapes = shapes_of(pose.scene);
  if (!std::exchange(are_shapes_handed_out_, true)) pose.shapes = shapes;
  return pose;
}

}  // namespace lambent::cli
