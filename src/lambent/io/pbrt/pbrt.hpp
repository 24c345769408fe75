// The scenes of pbrt-v4.
#pragma once

#include "lambent/io/load_options.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent {

/// Throws InputError, naming the file and the line.
Scene load_pbrt(const std::filesystem::path& path, const LoadOptions& options);

/// False for a file that others include.
inline bool is_whole_pbrt_scene(std::string_view start) {
  return start.find("WorldBegin") != std::string_view::npos;
}

}  // namespace lambent
