#include "cli/resumption.hpp"

#include <fmt/core.h>

#include "cli/output.hpp"
#include "lambent/io/load_scene.hpp"

namespace lambent::cli {
namespace {

CheckpointOrigin origin_of(const std::filesystem::path& checkpoint) {
  // A file that cannot be read is refused when it is opened for good.
  return CheckpointReader::peek(checkpoint).value_or(CheckpointHeader{}).origin;
}

/// Takes the camera and the light that 0.2 chose, and returns the scene's fingerprint there.
Fingerprint decide_as_0_2(const SceneOptions& options, Decisions& decisions) {
  LoadOptions load = options.load_options();
  load.revision = ReaderRevision::release_0_2;
  Scene scene = load_scene(options.path(), load);
  scene.is_model = false;  // 0.2 treated a model as it did a JSON scene.
  decisions.light.own_lights_suffice = is_finished(scene);
  options.apply(scene, decisions);
  decisions.camera = scene.cameras[0];
  if (auto* map = std::get_if<EnvironmentMap>(&scene.environment.value().source)) {
    *map = load_environment_map(map->file, load.revision);
  }
  return fingerprint_of(scene);
}

void tell_choices_of_0_2(const std::filesystem::path& checkpoint, const Scene& scene) {
  const bool is_lit_by_itself = scene.environment == Environment{};
  tell("note", fmt::format("{} keeps the defaults of Lambent 0.2: --tonemap agx --framing sphere "
                           "--cutaway=false{}",
                           checkpoint.string(), is_lit_by_itself ? " --env none" : ""));
}

}  // namespace

ResumedScene load_for_resuming(SceneOptions& options,
                               const std::optional<std::filesystem::path>& checkpoint,
                               Cluster& cluster) {
  ResumedScene resumed;
  if (checkpoint) {
    resumed.origin = cluster.share(cluster.leads() ? origin_of(*checkpoint) : CheckpointOrigin{});
  }
  Decisions decisions{.light = {resumed.origin.own_lights_suffice}};
  if (resumed.origin.is_from_0_2) {
    options.keep_settings_of_0_2();
    resumed.as_read_by_0_2 = decide_as_0_2(options, decisions);
  }
  resumed.scene = options.load(decisions);
  resumed.shapes = decisions.light.shapes;
  resumed.origin.own_lights_suffice = decisions.light.own_lights_suffice;
  if (resumed.origin.is_from_0_2 && resumed.scene.is_model) {
    tell_choices_of_0_2(checkpoint.value(), resumed.scene);
  }
  return resumed;
}

}  // namespace lambent::cli
