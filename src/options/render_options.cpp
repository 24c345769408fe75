#include "options/render_options.hpp"

#include <fmt/format.h>

#include "lambent/io/load_scene.hpp"
#include "options/values.hpp"

namespace lambent::options {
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

void override_setting(Overrides& overrides, std::string_view name, const std::string& text) {
  // AOVs add up, whereas any other option's last value counts.
  const AovSet earlier = overrides.settings.aov;
  set_setting(overrides.settings, name, text);
  for (const Aov aov : earlier.members()) overrides.settings.aov.set(aov, true);
  overrides.forced_settings.emplace(name);
}

}  // namespace

std::vector<Option> SceneOptions::declare_reading() {
  return {
      {"file", "FILE", "A model or a Lambent scene", store(path_)},
      {"--scene", "NAME|INDEX", "One of a glTF file's scenes, or of a ZIP archive's models",
       store(load_.scene)},
      {"--variant", "NAME|INDEX", "One of a glTF or USD file's variants", store(load_.variant)},
      {"--at", "SECONDS", "Pose the model at this time in its animation",
       store(load_.time, Range<double>{0, 1e9})},
      {"--shutter", "FRACTION",
       "Blur what moves, over this share of a frame around that time (default: 0)",
       store(load_.shutter, Range<double>{0, 1})},
      {"--animation", "NAME|INDEX", "The one animation to play (default: all that do not clash)",
       [this](const std::string& text) {
         load_.animation = text;
         // Without a time the choice would have no effect.
         load_.time = load_.time.value_or(0);
       }},
      {"--model-up", "y|z",
       "Which way is up in a model file (default: as the file or its format says)",
       store(load_.model_up, parse_up_axis)},
      {"--point-size", "DIAMETER",
       "Of the spheres that a point cloud is drawn with (default: by their spacing)",
       store(load_.point_size, Range<double>{smallest_point_size, largest_point_size})},
      {"--allow-missing-textures", "", "Warn of a texture that cannot be read, and go on",
       store(load_.allow_missing_textures, parse_flag)},
      {"--asset-root", "DIR", "The folder that files may refer to (default: around each model)",
       [this](const std::string& text) {
         if (std::error_code error; !std::filesystem::is_directory(text, error)) {
           throw InputError(in_quotes(text) + " is not a folder");
         }
         load_.asset_root = text;
       }}};
}

Scene SceneOptions::read() {
  inputs_.push_back(path_);
  LoadOptions options = load_options();
  options.warn = warn;
  options.on_asset = [&](const std::filesystem::path& asset) { inputs_.push_back(asset); };
  Scene scene = load_scene(path_, options);
  if (load_.model_up && path_.extension() == ".json") {
    warn(R"(--model-up does not apply to a JSON scene; give its models the key "model_up")");
  }
  return scene;
}

std::vector<Option> SceneOptions::declare() {
  std::vector<Option> options = declare_reading();
  const Settings defaults;
  for_each_setting(defaults, [&](std::string_view name, std::string_view help, const auto& field,
                                 const auto& domain) {
    options.push_back({dataset::option_for(name), value_name(field, domain), std::string(help),
                       std::bind_front(override_setting, std::ref(*this), name)});
  });
  options.insert(
      options.end(),
      {{"--camera", "NAME|INDEX", "One of the file's cameras", store(camera)},
       {"--framing", "tight|sphere",
        "Fit an added camera to the silhouette, or around all bounds (default: tight for a model)",
        store(framing, parse_framing)},
       {"--look-from", "X,Y,Z", "Where the camera is", store(look_from, parse_triple)},
       {"--look-at", "X,Y,Z", "The point in the middle of the picture",
        store(look_at, parse_triple)},
       {"--fov", "DEGREES", "The vertical field of view; makes an orthographic camera perspective",
        store(fov, fov_range)},
       {"--up", "X,Y,Z", "Which way is up in the picture", store(up, parse_triple)},
       {"--orthographic-height", "X", "Use an orthographic camera whose view is this high",
        store(orthographic_height, length_range)},
       {"--aperture", "X", "The diameter of the lens; 0 is a pinhole",
        store(aperture, Range<double>{0, length_range.high})},
       {"--focus-distance", "X", "The distance at which things are in focus",
        store(focus_distance, length_range)},
       {"--clip-near", "X", "The near clipping plane, as a distance along the camera axis",
        store(clip_near, Range<double>{0, length_range.high})},
       {"--clip-far", "X", "The far clipping plane, as a distance along the camera axis",
        store(clip_far, Range<double>{length_range.low, infinity})},
       {"--env", "FILE|R,G,B|studio|sky|none", "The light from all around, and the background",
        [this](const std::string& text) {
          environment = parse_environment(text);
          if (std::holds_alternative<EnvironmentMap>(*environment)) inputs_.emplace_back(text);
        }},
       {"--env-rotation", "DEGREES", "Turns the environment about +Y",
        store(environment_rotation, Range<float>{-1e6, 1e6})},
       {"--env-strength", "X", "Multiplies the environment",
        store(environment_strength, Range<float>{0, 1e12})}});
  return options;
}

Scene SceneOptions::load(Decisions& decisions) {
  Scene scene = read();
  if (apply(scene, decisions)) tell("note", studio_note);
  return scene;
}

std::vector<Option> RenderOptions::declare() {
  std::vector<Option> options = scene.declare();
  options.insert(
      options.begin() + 1,
      {{"-o,--output", "FILE",
        "A .png, .jpg, .webp, .ppm, .exr, .pfm, .npy or .flo; may be repeated (default: SCENE's "
        "name as "
        ".png)",
        [this](const std::string& text) { outputs.emplace_back(text); }},
       {"--stats", "FILE", "Write counts and times as JSON", store(stats)},
       {"--device", "auto|cpu|cuda|cuda:N",
        "Where to render; auto takes a GPU if there is one. cuda:all and cuda:0,2 take several",
        store(device, DeviceChoice::parse)},
       {"--threads", "N", "CPU threads (default: all that the process may use)",
        store(device.threads, thread_range)}});
  return options;
}

Option RenderOptions::declare_memory_limit() {
  return {"--memory-limit", "SIZE",
          "Use no more of the device's memory than this, such as 512M or 8G",
          store(memory_limit, parse_bytes)};
}

Command view_command(std::function<int(ViewOptions&)> run) {
  const auto options = std::make_shared<ViewOptions>();
  Command command{"view", "Open a scene in a window or a browser, to find a view and edit it",
                  options->render.declare(),
                  [options, run = std::move(run)] { return run(*options); }};
  command.options[0].help += " (default: an example)";
  command.options[0].may_be_omitted = true;
  command.options.push_back(
      {"--no-interop", "", "Copy pictures from the GPU to the window through the host",
       [=](const std::string& text) { options->interop = !parse_flag(text); }});
  command.options.push_back(
      {"--serve", "[PORT]",
       "Show it in a browser, and not in a window; 0 picks a free port (default: 8765)",
       [=](const std::string& text) {
         options->port = text.empty() ? 8765 : parse_number(text, Range<uint32_t>{0, UINT16_MAX});
       },
       true});
  command.options.push_back({"--listen", "ADDRESS",
                             "The IP address to serve on (default: 127.0.0.1)",
                             [=](const std::string& text) {
                               if (!options->port) throw InputError("there is no --serve");
                               options->address = text;
                             }});
  return command;
}

void throw_no_display(std::string_view reason) {
  throw SystemError(
      fmt::format("there is no display for the viewer ({}); --serve shows it in a browser, and "
                  "`lambent render SCENE` makes a picture without one",
                  reason));
}

}  // namespace lambent::options
