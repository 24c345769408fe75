// Which models a batch has, and where each one's files go.
#pragma once

#include <filesystem>
#include <vector>

namespace lambent::cli {

struct BatchModel {
  std::filesystem::path file;  ///< Absolute.
  /// Its name and a digest of its path, so it does not depend on what else is in the batch.
  std::string folder;
};

/// An input is a model, a folder that is searched for models, or a list of those: a `.txt` or
/// `.lst` file, or "-" for standard input. Each model comes once, in the order given. One that does
/// not exist is left to fail in its turn. Throws InputError if a list or a folder cannot be read.
std::vector<BatchModel> find_models(const std::vector<std::filesystem::path>& inputs);

}  // namespace lambent::cli
