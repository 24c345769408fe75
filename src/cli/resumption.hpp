// Loading a scene so that a checkpoint goes on with the choices that it was begun with.
#pragma once

#include "cli/cluster.hpp"
#include "cli/scene_options.hpp"
#include "lambent/io/checkpoint_file.hpp"

namespace lambent::cli {

struct ResumedScene {
  Scene scene;
  std::shared_ptr<bake::Geometry> shapes;  ///< Null unless they had to be baked already.
  CheckpointOrigin origin;
  /// For a render that 0.2 began, the fingerprint that 0.2 would give the same files and options.
  std::optional<Fingerprint> as_read_by_0_2;
};

/// Reads the file and applies the options. If the leader has a checkpoint, what they leave open is
/// chosen as it was then. Whether the checkpoint fits the scene is not checked here.
ResumedScene load_for_resuming(SceneOptions& options,
                               const std::optional<std::filesystem::path>& checkpoint,
                               Cluster& cluster);

}  // namespace lambent::cli
