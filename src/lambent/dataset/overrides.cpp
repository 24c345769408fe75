#include "lambent/dataset/overrides.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <any>

#include "lambent/base/names.hpp"
#include "lambent/dataset/text.hpp"

namespace lambent {
namespace {

size_t find_camera(const std::vector<Camera>& cameras, const std::string& wanted) {
  std::vector<std::string_view> names(cameras.size());
  std::ranges::transform(cameras, names.begin(), &Camera::name);
  const std::optional<size_t> index = dataset::try_number<size_t>(wanted);
  if (!index || std::ranges::count(names, wanted) > 0) return find_name("camera", wanted, names);
  if (*index >= cameras.size()) {
    throw InputError(fmt::format("there is no camera {}: the scene has {}, counted from 0", *index,
                                 cameras.size()));
  }
  return *index;
}

Camera first_camera(const Scene& scene, const Overrides& given) {
  std::optional<TightFraming> fit =
      scene.cameras.empty() ? given.start_framing(scene) : std::nullopt;
  if (!fit) return default_camera(scene, given.fov, given.framing);
  fit->add(scene);
  return given.finish_framing(*fit, scene);
}

/// A camera's motion is in its own space, which another `up` turns.
Camera with_up(const Camera& camera, Vec3d up) {
  Camera rolled = camera;
  rolled.up = up;
  if (!camera.motion || !is_finite(rolled.to_world())) return rolled;
  const Transform roll = camera.to_world().inverse() * rolled.to_world();
  Motion<CameraPose> motion = *camera.motion;
  const auto turn = [&](CameraPose& pose) { pose.to_own = roll.inverse() * pose.to_own * roll; };
  std::ranges::for_each(motion.keys, turn);
  if (motion.neighbours) std::ranges::for_each(*motion.neighbours, turn);
  rolled.motion = std::make_shared<Motion<CameraPose>>(std::move(motion));
  return rolled;
}

Camera overridden(Camera camera, const Overrides& given) {
  if (given.look_from || given.look_at) {
    // The file's roll, focus, clipping and motion belong to the file's view.
    camera.unclip();
    camera.up = {0, 1, 0};
    camera.focus_distance.reset();
    camera.motion.reset();
  }
  camera.look_from = given.look_from.value_or(camera.look_from);
  camera.look_at = given.look_at.value_or(camera.look_at);
  if (given.fov) {
    camera.fov = *given.fov;
    camera.orthographic_height.reset();
  }
  if (given.up) camera = with_up(camera, *given.up);
  camera.aperture = given.aperture.value_or(camera.aperture);
  if (given.focus_distance) camera.focus_distance = given.focus_distance;
  if (given.orthographic_height) camera.orthographic_height = given.orthographic_height;
  camera.clip_near = given.clip_near.value_or(camera.clip_near);
  if (given.clip_far) camera.clip_far = given.clip_far;
  return camera;
}

}  // namespace

dataset::SettingTexts Overrides::given_settings() const {
  dataset::SettingTexts texts = dataset::texts_of(settings);
  for (const auto& [name, usual] : dataset::texts_of({})) {
    if (texts[name] == usual && !forced_settings.contains(std::string(name))) texts.erase(name);
  }
  return texts;
}

Settings Overrides::settings_for(Settings of_file) const {
  // Either way of saying when to stop replaces both of the file's.
  if (settings.spp || settings.time) {
    of_file.spp.reset();
    of_file.time.reset();
  }
  const dataset::SettingTexts given = given_settings();
  std::map<std::string_view, std::any> values;
  for_each_setting(settings, [&](auto name, auto /*help*/, const auto& field, auto /*domain*/) {
    values[name] = field;
  });
  for_each_setting(of_file, [&]<class T>(auto name, auto /*help*/, T& field, auto /*domain*/) {
    if (given.contains(name)) field = std::any_cast<T>(values[name]);
  });
  return of_file;
}

void Overrides::apply_settings(Scene& scene) const {
  if (keeps_defaults_of_0_2 && scene.is_model) scene.settings.display.tone_map = ToneMap::agx;
  scene.settings = settings_for(scene.settings);
}

std::optional<TightFraming> Overrides::start_framing(const Scene& scene) const {
  if (framing.value_or(usual_framing(scene)) != Framing::tight) return std::nullopt;
  Camera view = three_quarter_camera(fov_or_default());
  view.up = up.value_or(view.up);
  return TightFraming({&view, 1}, frame_size(scene));
}

Camera Overrides::finish_framing(const TightFraming& fit, const Scene& scene) const {
  // The fit is for one perspective view. Any other is better aimed at the subject's middle.
  if (!look_from && !look_at && !orthographic_height) return fit.cameras()[0];
  return framing_camera(fit.subject_bounds(), frame_size(scene), fov_or_default());
}

bool Overrides::apply_light(Scene& scene, std::span<const Camera> views,
                            LightChoice& choice) const {
  const auto choose_cutaway = [&] {
    if (needs_cutaway(scene) && !keeps_defaults_of_0_2) {
      scene.settings.cutaway = settings_for({.cutaway = true}).cutaway;
    }
  };
  // Twice, since the light probe depends on the cutaway, and adding the studio may turn that on.
  if (!environment && !scene.environment) choose_cutaway();
  if (environment) scene.environment = {*environment};
  const bool needs_note = choice.apply(scene, views);
  Environment& lighting = scene.environment ? *scene.environment : scene.environment.emplace();
  lighting.rotation = environment_rotation.value_or(lighting.rotation);
  lighting.strength = environment_strength.value_or(lighting.strength);
  choose_cutaway();
  return needs_note;
}

bool Overrides::apply(Scene& scene, Decisions& decisions) const {
  apply_settings(scene);
  if (!scene.settings.ground_height) scene.settings.ground_height = decisions.ground_height;
  if (camera) {
    const size_t index = find_camera(scene.cameras, *camera);
    std::swap(scene.cameras[0], scene.cameras[index]);
  }
  const Camera view =
      overridden(decisions.camera ? *decisions.camera : first_camera(scene, *this), *this);
  const bool needs_note = apply_light(scene, {&view, 1}, decisions.light);
  scene.set_camera(view);
  return needs_note;
}

}  // namespace lambent
