// Geomview's Object File Format, in text and binary.
#pragma once

#include "lambent/io/load_options.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent {

/// Throws InputError, naming the file and the line.
Scene load_off(const std::filesystem::path& path, const LoadOptions& options);

}  // namespace lambent
