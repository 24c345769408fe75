#include "viewer/model/command_text.hpp"

#include <fmt/core.h>

#include "lambent/dataset/text.hpp"
#include "lambent/io/load_scene.hpp"

namespace lambent::viewer {
namespace {

std::string shell_word(std::string_view text) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:=@_";
  if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos)
    return std::string(text);
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return quoted + "'";
}

template <class T>
std::string triple_text(Vector3<T> v) {
  return fmt::format("{},{},{}", v.x, v.y, v.z);
}

class CommandText {
 public:
  explicit CommandText(const std::filesystem::path& file)
      : text_(fmt::format("lambent render {}",
                          shell_word(std::filesystem::absolute(file).string()))) {}

  /// With an equals sign, so that a value may begin with a hyphen.
  template <class T>
  void add(std::string_view option, const T& value) {
    text_ += fmt::format(" {}={}", option, shell_word(fmt::format("{}", value)));
  }
  template <class T>
  void add(std::string_view option, const std::optional<T>& value) {
    if (value) add(option, *value);
  }
  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

void add_camera(CommandText& command, const std::optional<SceneOverrides>& plain,
                const Camera& camera) {
  // Giving the view resets `up`, the focus and the clipping, and giving the field of view the
  // projection.
  command.add("--look-from", triple_text(camera.look_from));
  command.add("--look-at", triple_text(camera.look_at));
  if (camera.up != Camera{}.up) command.add("--up", triple_text(camera.up));
  command.add("--fov", camera.fov);
  command.add("--orthographic-height", camera.orthographic_height);
  if (camera.aperture != (plain ? plain->camera.aperture : 0))
    command.add("--aperture", camera.aperture);
  if (camera.aperture > 0) command.add("--focus-distance", camera.focus_distance);
  if (camera.clip_near > 0) command.add("--clip-near", camera.clip_near);
  command.add("--clip-far", camera.clip_far);
}

std::optional<std::string> environment_word(const Environment::Source& source) {
  if (const auto* map = std::get_if<EnvironmentMap>(&source))
    return std::filesystem::absolute(map->file);
  if (const auto* gradient = std::get_if<Gradient>(&source)) {
    if (gradient->top == gradient->bottom) return triple_text(gradient->top);
  }
  if (source == Environment::Source{Studio{}}) return "studio";
  if (source == Environment::Source{Sky{}}) return "sky";
  return std::nullopt;
}

bool add_environment(CommandText& command, const std::optional<SceneOverrides>& usual,
                     const Environment& wanted) {
  Environment plain = usual ? usual->environment : Environment{};
  if (!usual || wanted.source != plain.source || wanted.shadow_rays != plain.shadow_rays) {
    const std::optional<std::string> word = environment_word(wanted.source);
    if (!word || wanted.shadow_rays) return false;
    command.add("--env", *word);
    plain = {};
  }
  if (wanted.rotation != plain.rotation) command.add("--env-rotation", wanted.rotation);
  if (wanted.strength != plain.strength) command.add("--env-strength", wanted.strength);
  return true;
}

}  // namespace

std::optional<std::string> render_command_for(const SceneSource& source,
                                              const std::optional<SceneOverrides>& plain,
                                              const SceneOverrides& wanted) {
  if (wanted.edits != (plain ? plain->edits : Edits{})) return std::nullopt;
  const SceneOverrides usual_scene = plain.value_or(SceneOverrides{});
  if (wanted.additions.json != usual_scene.additions.json ||
      wanted.environment.background != usual_scene.environment.background ||
      (usual_scene.variant && !wanted.variant))
    return std::nullopt;
  // No option sets a shift.
  const Camera own = plain ? plain->camera : Camera{};
  if (wanted.camera.shift_x != own.shift_x || wanted.camera.shift_y != own.shift_y) {
    return std::nullopt;
  }
  CommandText command(source.file);
  command.add("--scene", source.options.scene);
  command.add("--variant", wanted.variant);
  command.add("--animation", source.options.animation);
  command.add("--at", source.options.time);
  command.add("--shutter", source.options.shutter);
  if (source.options.fps != LoadOptions{}.fps) command.add("--fps", source.options.fps);
  command.add("--point-size", source.options.point_size);
  if (source.options.model_up && is_model_file(source.file)) {
    command.add("--model-up", name_of(*source.options.model_up));
  }
  if (source.options.allow_missing_textures) command.add("--allow-missing-textures", true);
  if (const auto& root = source.options.asset_root) {
    command.add("--asset-root", std::filesystem::absolute(*root).string());
  }
  add_camera(command, plain, wanted.camera);
  if (!add_environment(command, plain, wanted.environment)) return std::nullopt;

  dataset::SettingTexts usual = dataset::texts_of(plain ? plain->settings : Settings{});
  if (!plain) usual.erase("cutaway");
  // Either of these replaces both of the file's.
  usual.erase("spp");
  usual.erase("time");
  Settings settings = wanted.settings;
  if (!settings.spp && !settings.time) settings.spp = default_samples_per_pixel;
  for (const auto& [name, text] : dataset::texts_of(settings)) {
    if (usual[name] != text) command.add(dataset::option_for(name), text);
  }
  return command.text();
}

}  // namespace lambent::viewer
