// The textures and the environment map of overrides, which hold them ready to render.
#pragma once

#include "lambent/io/load_options.hpp"
#include "lambent/scene/edits.hpp"

namespace lambent::viewer {

std::vector<std::filesystem::path> image_files_of(const SceneOverrides& overrides);

/// Those images, as their files now have them.
class ChosenImages {
 public:
  ChosenImages() = default;
  /// `fresh` has just been read, so its own need not be. Throws InputError, naming the file.
  ChosenImages(const SceneOverrides& overrides, const SceneOverrides& fresh,
               const LoadOptions& options);

  /// Puts them in place of older ones from the same files.
  void renew(SceneOverrides& overrides) const;

 private:
  std::map<std::filesystem::path, TextureChoice> textures_;
  std::optional<EnvironmentMap> map_;
};

}  // namespace lambent::viewer
