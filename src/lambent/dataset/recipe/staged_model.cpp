#include "lambent/dataset/recipe/staged_model.hpp"

#include <algorithm>

#include "lambent/base/futures.hpp"
#include "lambent/dataset/recipe/rig.hpp"
#include "lambent/io/load_scene.hpp"
#include "lambent/scene/fingerprint.hpp"
#include "lambent/scene/validate.hpp"

namespace lambent::dataset {
namespace {

/// `model` identifies it by its name within a batch, and by its contents between batches.
uint64_t seed_of_shot(uint64_t seed, const std::string& model, uint64_t shot) {
  const std::array numbers{seed, shot};
  Digest digest;
  digest.add(std::as_bytes(std::span(numbers)));
  digest.add(std::as_bytes(std::span(model)));
  return digest.value() >> 11;  // Many readers of JSON hold no more than 53 bits.
}

void simplify(Scene& scene, const ModelRules& rules) {
  if (!scene.is_model) return;
  if (rules.keep_file_lights == false) {
    scene.point_lights.clear();
    scene.distant_lights.clear();
  }
  for (Material& material : scene.materials)
    material.double_sided |= rules.hide_back_faces == false;
}

WorldBounds cube_around(Vec3d middle, double side) {
  return {middle - Vec3d::all(side / 2), middle + Vec3d::all(side / 2)};
}

void draw_lighting(const RecipePlan& plan, uint32_t camera, const Subject& subject,
                   const Dice& dice, StagedView& view) {
  const Lighting& lights = plan.recipe.lights;
  const Per per = lights.per.value_or(Per::model);
  const Dice around = dice["environment"].per(per, camera);
  if (plan.maps) {
    view.map =
        static_cast<size_t>(around["map"].uniform() * static_cast<double>(plan.maps->size()));
  }
  if (lights.rotation && !lights.rotation->is_fixed()) {
    view.environment_rotation = static_cast<float>(around["rotation"].within(*lights.rotation));
  }
  if (lights.strength && !lights.strength->is_fixed()) {
    view.environment_strength = static_cast<float>(around["strength"].within(*lights.strength));
  }
  for (size_t i = 0; i < lights.lamps.size(); ++i) {
    const Lamp& lamp = lights.lamps[i];
    const Dice own = dice["lamps"][i].per(lamp.per.value_or(per), camera);
    view.lamps.push_back(place_lamp(lamp, view.camera, subject, own));
    view.lights.push_back(light_of(view.lamps.back(), subject.world_up));
  }
}

}  // namespace

Scene read_model(const RecipePlan& plan, const std::filesystem::path& file,
                 const LoadOptions& load) {
  Scene scene = load_scene(file, load);
  validate_shapes(scene);
  if (plan.recipe.model.frames && scene.animation_seconds == 0) {
    load.warn("it has no animation, so all its frames are alike");
  }
  const Outputs& outputs = plan.recipe.outputs;
  if (!scene.volumes.empty() && (outputs.mesh == true || outputs.points))
    load.warn("its volumes have no surface, and so give no mesh or points");
  return scene;
}

void require_file(const std::filesystem::path& file) {
  std::error_code error;
  if (status(file, error).type() != std::filesystem::file_type::not_found) return;
  throw InputError(file.string() + ": there is no such file or folder");
}

StagedModel::StagedModel(const RecipePlan& plan, Scene scene, const std::filesystem::path& file,
                         const LoadOptions& load, const std::string& name, bake::BuildContext build)
    : plan_(plan),
      scene_(std::move(scene)),
      dice_(Dice(plan.overrides.settings_for(scene_.settings).seed)[name]),
      build_(std::move(build)),
      frame_(plan.shots[0].frame) {
  if (frame_ && scene_.animation_seconds > 0) {
    read_pose_ = [&plan, file, load](uint32_t frame, bool with_motion) {
      LoadOptions later = load;
      if (!with_motion) later.shutter = 0;
      later.tracks_flow &= with_motion;
      later.time = plan.time_of(frame);
      return load_scene(file, later);
    };
  }
  const bool shares_noise = plan.recipe.model.share_noise == true;
  const std::string identity = shares_noise ? "" : name + '/' + digest_of_contents(scene_);
  simplify(scene_, plan.recipe.model);
  const double radius = normalize();

  Settings& settings = scene_.settings;
  plan.overrides.apply_settings(scene_);
  settings.size = plan.shots[0].size;
  settings.aov = plan.overrides.settings.aov;
  settings.world_up = plan.overrides.settings.world_up;
  settings.display.background = plan.recipe.lights.background;
  if (read_pose_ && !settings.ground_height && !staging_.bounds.empty()) {
    settings.ground_height = staging_.bounds.low.y;
  }

  place_views(radius);
  for (size_t i = 0; i < staging_.views.size(); ++i) {
    staging_.views[i].seed =
        shares_noise ? settings.seed : seed_of_shot(settings.seed, identity, i);
  }
  build_.view_count = std::ranges::count_if(
      plan.shots, [&](const Shot& shot) { return !read_pose_ || shot.frame == frame_; });
  build_.overlaps_rendering = true;
  shapes_ = baked(scene_);
  bake_seconds_ = shapes_->bake_seconds;
  light();
}

// Tagging here, on a loading thread, spares the device from waiting for it.
std::shared_ptr<bake::Geometry> StagedModel::baked(const Scene& pose) const {
  auto shapes = std::make_shared<bake::Geometry>(bake::bake_geometry(pose, build_));
  bake::tag_primitives(*shapes, bake::materials_in_effect(pose));
  return shapes;
}

Scene StagedModel::posed(uint32_t frame, bool with_motion) const {
  Scene pose = read_pose_(frame, with_motion);
  validate_shapes(pose);
  simplify(pose, plan_.recipe.model);
  if (normalized_cube_) fit_to_unit_cube(pose, *normalized_cube_);
  return pose;
}

// Only one pose is held at a time, so each pass poses the model again.
void StagedModel::for_each_pose(const std::function<void(const Scene&)>& visit) const {
  visit(scene_);
  if (!read_pose_) return;
  const auto [first, last] = plan_.recipe.model.frames.value();
  for (uint32_t frame = first + 1; frame <= last; ++frame) visit(posed(frame, false));
}

WorldBounds StagedModel::bounds_of_poses() const {
  const auto measure = plan_.recipe.model.count_degenerate == true ? vertex_bounds : tight_bounds;
  WorldBounds bounds;
  for_each_pose([&](const Scene& pose) { bounds.extend(measure(pose)); });
  return bounds;
}

/// Returns the radius that the cameras are to hold. Normalized models all have the same.
double StagedModel::normalize() {
  const ModelRules& rules = plan_.recipe.model;
  const WorldBounds bounds = staging_.bounds = bounds_of_poses();
  const double diagonal = bounds.empty() ? 0 : length(bounds.size());
  if (rules.normalize == false) return diagonal > 0 ? diagonal / 2 : 1;

  const Measure measure = rules.normalize_by.value_or(Measure::side);
  const double wanted = rules.normalize_to.value_or(1);
  if (!bounds.empty()) {
    double size = measure == Measure::diagonal ? diagonal : 0;
    if (measure == Measure::side) size = max_component(bounds.size());
    if (measure == Measure::sphere) {
      for_each_pose(
          [&](const Scene& pose) { size = max(size, 2 * reach_from(pose, bounds.centre())); });
    }
    const bool is_plain = measure == Measure::side && wanted == 1;
    normalized_cube_ = is_plain ? bounds : cube_around(bounds.centre(), size / wanted);
    staging_.normalization = fit_to_unit_cube(scene_, *normalized_cube_);
    staging_.bounds = bounds_of_poses();
  }
  return (measure == Measure::side ? length(Vec3d::all(wanted)) : wanted) / 2;
}

void StagedModel::place_views(double radius) {
  const ModelRules& rules = plan_.recipe.model;
  const WorldBounds framed =
      rules.normalize == true ? cube_around({}, rules.normalize_to.value_or(1)) : staging_.bounds;
  const Subject subject{framed.empty() ? Vec3d{} : framed.centre(), radius,
                        scene_.settings.world_up};

  std::vector<StagedView> stills;
  for (size_t split = 0; split < plan_.splits.size(); ++split) {
    const Split& rig = plan_.splits[split];
    const Size size = plan_.shots[stills.size()].size;
    std::vector<Camera> cameras = plan_.given_cameras[split];
    std::vector<std::optional<Angles>> angles(cameras.size());
    for (auto i = static_cast<uint32_t>(cameras.size()); i < rig.views; ++i) {
      const RigCamera placed = place_camera(rig, i, subject, size, dice_["cameras"][rig.name]);
      cameras.push_back(placed.camera);
      angles.push_back(placed.angles);
    }
    if (rig.framing == Framing::tight) {
      TightFraming fit(cameras, size);
      for_each_pose([&](const Scene& pose) { fit.add(pose); });
      cameras = fit.cameras();
    }
    for (size_t i = 0; i < cameras.size(); ++i) stills.push_back({{cameras[i]}, angles[i]});
  }
  for (uint32_t i = 0; i < stills.size(); ++i) {
    draw_lighting(plan_, i, subject, dice_, stills[i]);
    validate_view(stills[i]);  // Checked here, a bad camera fails only this model.
    staging_.deepest = max(staging_.deepest, farthest_corner(framed, stills[i].camera.look_from));
  }
  for (const Shot& shot : plan_.shots) staging_.views.push_back(stills[shot.camera]);
}

void StagedModel::light() {
  Overrides overrides = plan_.overrides;
  if (plan_.maps) overrides.environment = plan_.maps->load(staging_.views[0].map.value());
  // A recipe that has lamps does not want the studio too.
  if (!plan_.recipe.lights.lamps.empty() && !scene_.environment) scene_.environment.emplace();
  LightChoice choice{.shapes = shapes_};
  if (plan_.recipe.model.trust_lights == true) choice.own_lights_suffice = is_finished(scene_);
  std::vector<Camera> cameras;
  for (const StagedView& view : staging_.views) cameras.push_back(view.camera);
  has_added_studio_ = overrides.apply_light(scene_, cameras, choice);
}

std::vector<Run> StagedModel::runs_of(std::vector<uint32_t> shots) const {
  const auto needs = [&](uint32_t index) {
    const Shot& shot = plan_.shots[index];
    return std::tuple(shot.frame, staging_.views[index].map, shot.size.width, shot.size.height);
  };
  std::ranges::stable_sort(shots, {}, needs);
  std::vector<Run> runs;
  for (const uint32_t shot : shots) {
    if (runs.empty() || needs(runs.back()[0]) != needs(shot)) runs.emplace_back();
    runs.back().push_back(shot);
  }
  return runs;
}

std::future<StagedModel::Preparation> StagedModel::start_preparing(uint32_t shot) {
  const std::optional<uint32_t> frame = plan_.shots[shot].frame;
  const bool moves = std::exchange(frame_, frame) != frame && read_pose_;
  return start_task(
      [this, frame, moves, map = staging_.views[shot].map, settings = scene_.settings] {
        Preparation prepared;
        if (map) prepared.map = plan_.maps->load(*map);
        if (!moves) return prepared;
        prepared.pose = posed(frame.value(), true);
        prepared.pose->settings = settings;
        prepared.shapes = baked(*prepared.pose);
        return prepared;
      });
}

std::vector<View> StagedModel::begin_run(Renderer& renderer, std::span<const Run> runs,
                                         size_t index) {
  const Run& run = runs[index];
  Preparation prepared = (next_.valid() ? std::move(next_) : start_preparing(run[0])).get();
  if (prepared.pose) {
    prepared.pose->environment = scene_.environment;
    scene_ = std::move(*prepared.pose);
    shapes_ = prepared.shapes;
    bake_seconds_ += shapes_->bake_seconds;
  }
  if (prepared.map) scene_.environment.value().source = *prepared.map;
  if (index + 1 < runs.size()) next_ = start_preparing(runs[index + 1][0]);

  std::vector<View> views;
  for (const uint32_t shot : run) views.push_back(static_cast<const View&>(staging_.views[shot]));
  scene_.cameras = {views[0].camera};
  scene_.settings.size = plan_.shots[run[0]].size;
  renderer.update_scene(scene_, shapes_);
  return views;
}

}  // namespace lambent::dataset
