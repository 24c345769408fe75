#pragma once

#include "lambent/base/error.hpp"

namespace lambent {

/// What every scene reader takes besides the file.
struct LoadOptions {
  /// Called on the loading thread, once for each thing that is skipped or guessed.
  WarningSink warn = [](const std::string&) {};
};

}  // namespace lambent
