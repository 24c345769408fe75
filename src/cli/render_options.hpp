// The options that `render` and `view` share.
#pragma once

#include <future>

#include "cli/scene_options.hpp"
#include "lambent/render/renderer.hpp"

namespace lambent::cli {

inline constexpr Range<uint32_t> thread_range{1, 1024};

struct RenderOptions {
  SceneOptions scene;
  std::vector<std::filesystem::path> outputs;
  std::optional<std::filesystem::path> stats;
  DeviceChoice device;
  std::optional<uint64_t> memory_limit;
  std::string device_note;

  /// The scene's file comes first. They write to this object, which must stay where it is.
  std::vector<Option> declare();
  /// The viewer lacks it.
  Option declare_memory_limit();
  /// Holds all parallel work to `--threads` for as long as the result lives.
  std::shared_ptr<void> limit_threads() const;

  /// Starting CUDA takes about as long as loading a scene, so the two can overlap.
  std::future<std::vector<std::unique_ptr<Device>>> start_devices();
  /// Once that is done, says why it is the CPU if a GPU was hoped for.
  void tell_device_note() const;

  /// Throws InputError unless all that is to be written can be, and none of it is one of `inputs`
  /// or of the rest. Returns those files with the inputs.
  std::vector<std::filesystem::path> check_outputs(
      const Scene& to_render, const std::vector<std::filesystem::path>& inputs) const;
};

/// What `--stats` writes.
std::string stats_json(const Statistics& stats, double load_seconds);

}  // namespace lambent::cli
