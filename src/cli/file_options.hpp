// The options that say which scene file to read, and how. Every command that reads one has them.
#pragma once

#include <filesystem>

#include "cli/command.hpp"
#include "lambent/io/load_options.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent::cli {

class FileOptions {
 public:
  /// The file comes first. They write to this object, which must stay where it is.
  std::vector<Option> declare();

  const std::filesystem::path& path() const { return path_; }
  const LoadOptions& options() const { return options_; }
  /// Adds each file that it reads to `inputs`.
  Scene load(std::vector<std::filesystem::path>& inputs) const;

 private:
  std::filesystem::path path_;
  LoadOptions options_;
};

}  // namespace lambent::cli
