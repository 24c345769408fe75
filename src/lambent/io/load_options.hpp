#pragma once

#include <filesystem>

#include "lambent/base/error.hpp"

namespace lambent {

/// What every scene reader takes besides the file.
struct LoadOptions {
  /// Called on the loading thread, once for each thing that is skipped or guessed.
  WarningSink warn = [](const std::string&) {};
  /// Called on the loading thread with each file that the scene refers to.
  std::function<void(const std::filesystem::path&)> on_asset = [](const auto&) {};
};

}  // namespace lambent
