// The options that say which scene to show, and how. They override the scene's file.
#pragma once

#include <filesystem>
#include <optional>

#include "cli/file_options.hpp"

namespace lambent::cli {

/// A file, "R,G,B", "studio", "sky" or "none". Throws InputError.
Environment::Source parse_environment(const std::string& text);

class SceneOptions {
 public:
  /// They write to this object, which must stay where it is.
  std::vector<Option> declare();

  const std::filesystem::path& path() const { return file_.path(); }
  const LoadOptions& load_options() const { return file_.options(); }
  /// Applies the options, and adds what the scene then still lacks. A camera and a ground that
  /// it adds fit `extent`, or else the scene.
  void apply(Scene& scene, const std::optional<WorldBounds>& extent = {}) const;
  /// A file's settings, with the options.
  Settings settings_for(Settings settings) const;
  /// Reads the file, and applies them.
  Scene load();
  /// Every file that `load` has read.
  const std::vector<std::filesystem::path>& inputs() const { return inputs_; }

 private:
  void declare_settings(std::vector<Option>& options);
  void apply_camera(Scene& scene) const;
  void apply_environment(Environment& environment) const;

  FileOptions file_;
  std::vector<std::filesystem::path> inputs_;
  std::vector<std::function<void(Settings&)>> setting_edits_;
  std::string layers_so_far_;
  std::optional<std::string> camera_;
  std::optional<Vec3d> look_from_;
  std::optional<Vec3d> look_at_;
  std::optional<Vec3d> up_;
  std::optional<double> fov_;
  std::optional<double> orthographic_height_;
  std::optional<double> aperture_;
  std::optional<double> focus_distance_;
  std::optional<Environment::Source> environment_;
  std::optional<float> environment_rotation_;
  std::optional<float> environment_strength_;
};

}  // namespace lambent::cli
