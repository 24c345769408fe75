// The options that `render`, `batch` and `view` share. A declared option writes to the object that
// declared it, so that object must not move.
#pragma once

#include "lambent/dataset/background.hpp"
#include "lambent/dataset/overrides.hpp"
#include "lambent/dataset/recipe/recipe.hpp"
#include "lambent/io/load_options.hpp"
#include "options/command_line.hpp"

namespace lambent::options {

inline constexpr Range<uint32_t> thread_range{1, 1024};

/// Which file to read and how, and what to override in it.
class SceneOptions : public Overrides {
 public:
  /// Only those that are about reading. The file comes first.
  std::vector<Option> declare_reading();
  std::vector<Option> declare();

  const std::filesystem::path& path() const { return path_; }
  LoadOptions load_options() const {
    LoadOptions options = load_;
    options.tracks_flow = settings.aov.has_flow();
    return options;
  }
  void set_fps(double fps) { load_.fps = fps; }
  const Overrides& overrides() const { return *this; }

  /// The scene as its file has it.
  Scene read();
  /// The scene with the overrides applied.
  Scene load(Decisions& decisions);
  /// Every file that has been read.
  const std::vector<std::filesystem::path>& inputs() const { return inputs_; }

 private:
  std::filesystem::path path_;
  LoadOptions load_;
  std::vector<std::filesystem::path> inputs_;
};

struct RenderOptions {
  SceneOptions scene;
  std::vector<std::filesystem::path> outputs;
  std::optional<std::filesystem::path> stats;
  DeviceChoice device;
  std::optional<uint64_t> memory_limit;

  /// The scene's file comes first.
  std::vector<Option> declare();
  /// Apart from the rest, since the viewer lacks it.
  Option declare_memory_limit();
  auto limit_threads() const { return dataset::limit_threads(device); }
};

struct ViewOptions {
  RenderOptions render;
  bool interop = true;
  std::optional<uint16_t> port;  ///< To serve a browser on, in place of a window.
  std::string address = "127.0.0.1";
};

/// Both programs declare it: `lambent view` starts `lambent-viewer`, which runs it.
Command view_command(std::function<int(ViewOptions&)> run);

/// Throws SystemError, and points to `render`.
[[noreturn]] void throw_no_display(std::string_view reason);

}  // namespace lambent::options
