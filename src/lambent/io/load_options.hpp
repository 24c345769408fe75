#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

#include "lambent/base/error.hpp"

namespace lambent {

class LoadCache;

/// Counts the releases in which a reader was corrected, so that a file gave another scene.
enum class ReaderRevision : uint8_t { release_0_2, current };

/// What every scene reader takes besides the file.
struct LoadOptions {
  /// Called on the loading thread, once for each thing that is skipped or guessed.
  WarningSink warn = [](const std::string&) {};
  /// Called on the loading thread with each file that the scene refers to.
  std::function<void(const std::filesystem::path&)> on_asset = [](const auto&) {};
  /// Whether a texture that cannot be found or decoded is a warning, and not an error.
  bool allow_missing_textures = false;
  /// The folder that no reference may leave. The file that the caller names may lie anywhere.
  std::optional<std::filesystem::path> asset_root;

  // For glTF. A choice is a name, or else an index.
  std::optional<double> time;  ///< Seconds into the animation. Without it, nothing is animated.
  std::optional<std::string> animation;  ///< By default, the first that moves each thing.
  std::optional<std::string> scene;
  std::optional<std::string> variant;  ///< Of KHR_materials_variants.

  /// For loading the same files again at another time.
  std::shared_ptr<LoadCache> cache;
  /// Like `on_asset`, with each file or folder that was sought in vain.
  std::function<void(const std::filesystem::path&)> on_missing = [](const auto&) {};
  /// A checkpoint holds digests of the scene as its release read it. An earlier revision reads the
  /// file in that way again, only so that the checkpoint can be recognised.
  ReaderRevision revision = ReaderRevision::current;
};

}  // namespace lambent
