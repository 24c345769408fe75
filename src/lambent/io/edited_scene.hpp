// Scene files that name a base scene and list the edits to it.
#pragma once

#include "lambent/io/load_options.hpp"
#include "lambent/scene/parts.hpp"

namespace lambent {

/// A file, and the options to load it with.
struct SceneSource {
  std::filesystem::path file;
  LoadOptions options;
};

/// A loaded scene with its edits kept apart. A file without a base is its own base.
struct EditedScene {
  SceneSource base;
  Scene scene;  ///< The base, with the file's additions, cameras, environment and settings.
  Edits edits;  ///< Not yet applied, but for the materials that objects are given.
  Additions additions;
  OwnParts own_parts;
  std::vector<Camera> named_cameras;
};

/// Like `load_scene`, but keeps the edits apart.
EditedScene load_edited_scene(const std::filesystem::path& path, const LoadOptions& options = {});

/// What `load_edited_scene` would give for a file with this base, these additions and these edits.
/// If there is a `given` scene, that is the base, and no file is read for it.
EditedScene load_construction(const SceneSource& base, const Additions& additions,
                              const Edits& edits, const Scene* given = nullptr);

/// Throws InputError, naming the file.
TextureChoice load_texture_choice(const std::filesystem::path& file,
                                  const LoadOptions& options = {});

/// As a scene file at that path would have them.
Additions saved_additions(const std::filesystem::path& path, const Additions& additions);

/// Writes a JSON scene that loads as `base` does with `overrides`. Files are named relative to it.
/// Throws InputError if a name cannot be written, and SystemError if the file cannot.
void save_edited_scene(const std::filesystem::path& path, const SceneSource& base,
                       const SceneOverrides& overrides);

}  // namespace lambent
