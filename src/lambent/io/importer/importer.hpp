// Loading a model through an importer: a process of its own that reads it with another project's
// library, and answers with the scene in one pose. It can open no file. Lambent finds and reads
// those that it asks for, so references are confined as they are for any model.
#pragma once

#include "lambent/io/importer/process.hpp"
#include "lambent/io/load_options.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent::importer {

/// The scene is in metres, and has +Y up unless the options name the axis themselves. A cache in
/// the options keeps the process for further poses. Throws InputError, naming the file.
Scene load(const Program& program, const std::filesystem::path& path, const LoadOptions& options);

}  // namespace lambent::importer
