// The scenes of Mitsuba 2 and 3.
#pragma once

#include "lambent/io/load_options.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent {

/// Throws InputError, naming the file and the line.
Scene load_mitsuba(const std::filesystem::path& path, const LoadOptions& options);

/// False for other XML, and for a file that others include, which has no sensor.
inline bool is_mitsuba_scene(std::string_view start) {
  const auto has = [&](std::string_view text) {
    return start.find(text) != std::string_view::npos;
  };
  // In a long file the sensor may come later.
  return has("<scene ") &&
         (has("<sensor") || has("<integrator") || (start.size() > 60'000 && has("<shape")));
}

}  // namespace lambent
