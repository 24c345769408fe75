#include "cli/scene_options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/arguments.hpp"
#include "cli/settings_text.hpp"
#include "lambent/io/environment_map.hpp"
#include "lambent/scene/defaults.hpp"

namespace lambent::cli {
namespace {

template <class Field, class Domain>
std::string value_name(const Field& field, const Domain& domain) {
  if constexpr (std::is_same_v<Field, bool>) {
    return "";
  } else if constexpr (std::is_same_v<Field, std::optional<Size>>) {
    return "WxH";
  } else if constexpr (std::is_same_v<Field, AovSet>) {
    return fmt::format("{},...", fmt::join(domain, "|"));
  } else if constexpr (std::is_enum_v<Field>) {
    return fmt::format("{}={}", fmt::join(domain, "|"), domain[static_cast<size_t>(field)]);
  } else {
    const char* name = std::is_integral_v<decltype(domain.low)> ? "N" : "X";
    if constexpr (Number<Field>) return fmt::format("{}={}", name, field);
    return name;
  }
}

size_t find_camera(const std::vector<Camera>& cameras, const std::string& wanted) {
  std::vector<std::string_view> names(cameras.size());
  std::ranges::transform(cameras, names.begin(), &Camera::name);
  const std::optional<size_t> index = try_number<size_t>(wanted);
  if (!index || std::ranges::count(names, wanted) > 0) return find_name("camera", wanted, names);
  if (*index >= cameras.size()) {
    throw InputError(fmt::format("there is no camera {}: the scene has {}, counted from 0", *index,
                                 cameras.size()));
  }
  return *index;
}

}  // namespace

Environment::Source parse_environment(const std::string& text) {
  if (text == "none") return Gradient{};
  if (text == "studio") return Studio{};
  if (text == "sky") return Sky{};
  if (const std::optional<Vec3d> color = try_triple(text)) {
    if (min_component(*color) < 0) throw InputError("a colour cannot be negative");
    return Gradient{to_float(*color), to_float(*color)};
  }
  if (!std::filesystem::path(text).has_extension()) {
    throw InputError("expected an image file, R,G,B, studio, sky or none, found " +
                     in_quotes(text));
  }
  return load_environment_map(text);
}

std::vector<Option> SceneOptions::declare() {
  using Text = const std::string&;
  static constexpr Range<double> length_range{1e-30, 1e30};
  std::vector<Option> options = file_.declare();
  declare_settings(options);
  options.insert(
      options.end(),
      {{"--camera", "NAME|INDEX", "One of the file's cameras",
        [this](Text text) { camera_ = text; }},
       {"--look-from", "X,Y,Z", "Where the camera is",
        [this](Text text) { look_from_ = parse_triple(text); }},
       {"--look-at", "X,Y,Z", "The point in the middle of the picture",
        [this](Text text) { look_at_ = parse_triple(text); }},
       {"--fov", "DEGREES", "The vertical field of view; makes an orthographic camera perspective",
        [this](Text text) {
          fov_ = parse_number(text, Range<double>{0.0001, 179.9});
        }},
       {"--up", "X,Y,Z", "Which way is up in the picture",
        [this](Text text) { up_ = parse_triple(text); }},
       {"--orthographic-height", "X", "Makes rays parallel, and the picture this high",
        [this](Text text) { orthographic_height_ = parse_number(text, length_range); }},
       {"--aperture", "X", "The diameter of the lens; 0 is a pinhole",
        [this](Text text) {
          aperture_ = parse_number(text, Range<double>{0, length_range.high});
        }},
       {"--focus-distance", "X", "How far away things are sharp",
        [this](Text text) { focus_distance_ = parse_number(text, length_range); }},
       {"--env", "FILE|R,G,B|studio|sky|none", "The light from all around, and the background",
        [this](Text text) {
          environment_ = parse_environment(text);
          if (std::holds_alternative<EnvironmentMap>(*environment_)) inputs_.emplace_back(text);
        }},
       {"--env-rotation", "DEGREES", "Turns the environment about +Y",
        [this](Text text) {
          environment_rotation_ = parse_number(text, Range<float>{-1e6, 1e6});
        }},
       {"--env-strength", "X", "Multiplies the environment", [this](Text text) {
          environment_strength_ = parse_number(text, Range<float>{0, 1e12});
        }}});
  return options;
}

void SceneOptions::declare_settings(std::vector<Option>& options) {
  const Settings defaults;
  for_each_setting(defaults, [&](std::string_view name, std::string_view help, const auto& field,
                                 const auto& domain) {
    const auto take = [this, name](std::string text) {
      Settings trial;
      set_setting(trial, name, text);
      // Layers add up, where any other option's last value counts.
      if (name == "aov") text = layers_so_far_ += (layers_so_far_.empty() ? "" : ",") + text;
      setting_edits_.emplace_back(
          [name, text](Settings& settings) { set_setting(settings, name, text); });
    };
    options.push_back({option_for(name), value_name(field, domain), std::string(help), take});
  });
}

Settings SceneOptions::settings_for(Settings settings) const {
  // Either way of saying when to stop replaces both of the file's.
  Settings given;
  for (const auto& edit : setting_edits_) edit(given);
  if (given.spp || given.time) {
    settings.spp.reset();
    settings.time.reset();
  }
  for (const auto& edit : setting_edits_) edit(settings);
  return settings;
}

void SceneOptions::apply_camera(Scene& scene) const {
  Camera& camera = scene.cameras[0];
  if (look_from_ || look_at_) {
    // The file's roll and focus belong to the file's view.
    camera.up = {0, 1, 0};
    camera.focus_distance.reset();
  }
  camera.look_from = look_from_.value_or(camera.look_from);
  camera.look_at = look_at_.value_or(camera.look_at);
  if (fov_) {
    camera.fov = *fov_;
    camera.orthographic_height.reset();
  }
  camera.up = up_.value_or(camera.up);
  camera.aperture = aperture_.value_or(camera.aperture);
  if (focus_distance_) camera.focus_distance = focus_distance_;
  if (orthographic_height_) camera.orthographic_height = orthographic_height_;
}

void SceneOptions::apply_environment(Environment& environment) const {
  if (environment_) environment = {*environment_};
  environment.rotation = environment_rotation_.value_or(environment.rotation);
  environment.strength = environment_strength_.value_or(environment.strength);
}

Scene SceneOptions::load() {
  Scene scene = file_.load(inputs_);
  apply(scene);
  return scene;
}

void SceneOptions::apply(Scene& scene, const std::optional<WorldBounds>& extent) const {
  scene.settings = settings_for(scene.settings);
  if (camera_) {
    const size_t index = find_camera(scene.cameras, *camera_);
    std::swap(scene.cameras[0], scene.cameras[index]);
  }
  const bool needs_camera = scene.cameras.empty();
  complete(scene, fov_);
  if (extent && needs_camera) {
    scene.cameras[0] = framing_camera(*extent, frame_size(scene), scene.cameras[0].fov);
  }
  if (extent && !extent->empty() && scene.settings.shadow_catcher &&
      !scene.settings.ground_height) {
    scene.settings.ground_height = extent->low.y;
  }
  apply_camera(scene);
  if (!scene.environment) scene.environment.emplace();
  apply_environment(*scene.environment);
}

}  // namespace lambent::cli
