// The options that `render` and `view` share.
#pragma once

#include "cli/scene_options.hpp"
#include "lambent/render/renderer.hpp"

namespace lambent::cli {

struct RenderOptions {
  SceneOptions scene;
  std::vector<std::filesystem::path> outputs;
  std::optional<std::filesystem::path> stats;
  DeviceChoice device;

  /// The scene's file comes first. They write to this object, which must stay where it is.
  std::vector<Option> declare();
  /// Holds all parallel work to `--threads` for as long as the result lives.
  std::shared_ptr<void> limit_threads() const;
};

/// What `--stats` writes.
std::string stats_json(const Statistics& stats, double load_seconds);

}  // namespace lambent::cli
