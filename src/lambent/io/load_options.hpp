#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "lambent/base/error.hpp"
#include "lambent/base/up_axis.hpp"

namespace lambent {

class Archive;
class BitmapPool;
class LoadCache;

/// Which release's behaviour the readers follow. Fixes since 0.2 load some files differently.
enum class ReaderRevision : uint8_t { release_0_2, current };

/// Where else a file is sought if its name leads nowhere. Batch folders store these numbers.
enum class AssetSearch : uint8_t { none, beside, asset_folders };

/// A file name as it appears in another file.
struct AssetReference {
  std::filesystem::path referrer;
  std::string name;
  AssetSearch search = AssetSearch::none;
};

/// What every scene reader takes besides the file.
struct LoadOptions {
  /// Called on the loading thread, once for each thing that is skipped or guessed.
  WarningSink warn = [](const std::string&) {};
  /// Called on the loading thread with each file that the scene refers to.
  std::function<void(const std::filesystem::path&)> on_asset = [](const auto&) {};
  /// Whether a texture that cannot be found or decoded is a warning, and not an error.
  bool allow_missing_textures = false;
  /// The folder that no reference may leave. Without it, a model's references must stay in its own
  /// folder, or in `textures`, `materials` or `meshes` beside that, and a JSON scene's are free.
  /// The file that the caller names may lie anywhere.
  std::optional<std::filesystem::path> asset_root;

  // For the formats that have such things. A choice is a name, or else an index.
  std::optional<double> time;  ///< Seconds into the animation. Without it, nothing is animated.
  std::optional<std::string> animation;  ///< By default, the first that moves each thing.
  std::optional<std::string> scene;      ///< Of glTF, or one of the models in a ZIP archive.
  std::optional<std::string> variant;    ///< Of KHR_materials_variants, or of USD's variant sets.

  /// The axis that is up in a model file, whatever the file or its format says. With z, the model
  /// is turned so that its +Z becomes +Y. A JSON scene ignores it, and says itself which way is up
  /// in each of its models.
  std::optional<UpAxis> model_up;

  /// For loading the same files again at another time.
  std::shared_ptr<LoadCache> cache;
  /// The folder of a data set, as a canonical path. Without an `asset_root`, a model may also refer
  /// to files in it.
  std::optional<std::filesystem::path> collection;
  /// Called on the loading thread with each reference, the model that it is made for, and the file
  /// that it leads to, before that is read.
  std::function<void(const AssetReference&, const std::optional<std::filesystem::path>& model,
                     const std::optional<std::filesystem::path>& found)>
      on_lookup = [](const auto&, const auto&, const auto&) {};
  /// A checkpoint holds digests of the scene as its release read it. An earlier revision reads the
  /// file in that way again, only so that the checkpoint can be recognised.
  ReaderRevision revision = ReaderRevision::current;

  // `load_scene` sets these for the readers.
  std::optional<std::filesystem::path> model;  ///< None while a JSON scene itself is read.
  std::shared_ptr<BitmapPool> bitmaps;
  std::optional<std::string_view> model_bytes;  ///< If there are any, `model` names no real file.
  std::vector<std::shared_ptr<const Archive>> archives;  ///< Those that are open, outermost first.

  /// The diameter of the spheres that a cloud of points is drawn with. By default it follows from
  /// their spacing.
  std::optional<double> point_size;

  // Either of the first two makes an animated scene's time 0, if it has none.
  /// The share of a frame, from 0 to 1, for which the shutter is open around the time.
  std::optional<double> shutter;
  /// Whether to pose the frames before and after too, as the AOVs of flow need. A JSON scene that
  /// has those among its own settings is posed so anyway.
  bool tracks_flow = false;
  double fps = 24;

  /// Whether the user has named this very file. Another renderer's scene may then refer to any
  /// other, as a JSON scene may. One that came from a folder or a list is confined as a model is.
  bool is_named = true;
};

/// Of `LoadOptions::point_size`.
inline constexpr double smallest_point_size = 1e-12;
inline constexpr double largest_point_size = 1e12;

}  // namespace lambent
