// USD in all its forms, through the importer in the folder `helper`.
#pragma once

#include "lambent/io/load_options.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent {

/// Throws InputError, naming the file. If OpenUSD is not installed, that says how to get it.
Scene load_usd(const std::filesystem::path& path, const LoadOptions& options);

}  // namespace lambent
