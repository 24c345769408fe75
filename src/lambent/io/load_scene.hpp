// Loads a scene in any supported format.
#pragma once

#include <filesystem>

#include "lambent/io/environment_map.hpp"
#include "lambent/io/load_options.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent {

/// Reads a `.json` scene or a model in any format of docs/formats.md; the extension, in any letter
/// case, picks the reader. Meshes get the tangents that their materials need. Otherwise the scene
/// is as the file has it, and so may lack a camera or a light. Throws InputError.
Scene load_scene(const std::filesystem::path& path, const LoadOptions& options = {});

/// The same for a model in memory. `format` is an extension without its dot; without one, all but
/// OBJ and binary STL are known by their first bytes. The files that it names are sought in the
/// options' `asset_root`, and refused if there is none.
Scene load_model_bytes(std::string_view bytes, const std::optional<std::string>& format = {},
                       LoadOptions options = {});

/// Whether its extension is that of a model that `load_scene` reads. False for a JSON scene.
bool is_model_file(const std::filesystem::path& path);

}  // namespace lambent
