// STL, in text and binary.
#pragma once

#include "lambent/io/load_options.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent {

/// Each solid becomes an object. Throws InputError, naming the file and the line or facet.
Scene load_stl(const std::filesystem::path& path, const LoadOptions& options);

}  // namespace lambent
