// NeRF's transforms.json, with the keys that Instant NGP and Nerfstudio add.
#pragma once

#include <filesystem>

#include "lambent/base/error.hpp"
#include "lambent/scene/extent.hpp"

namespace lambent::cli {

inline constexpr uint32_t most_views = 100'000;

struct GivenViews {
  std::vector<Camera> cameras;
  Size size;
};

/// `size` comes before the file's, and `usual_size` after. With `z_is_up`, the file is in Blender's
/// world. Throws InputError, naming the file and the place in it.
GivenViews read_transforms(const std::filesystem::path& path, std::optional<Size> size,
                           Size usual_size, bool z_is_up, const WarningSink& warn);

struct ViewSet {
  std::vector<Camera> cameras;
  std::vector<std::filesystem::path> pictures;  ///< One for each, relative to the file.
  std::vector<uint64_t> seeds;                  ///< One for each, or none if they share one.
  Size size;
  AovSet layers;
  double deepest;
  WorldBounds bounds;
  Normalization normalization;
};

std::string transforms_text(const ViewSet& views);

}  // namespace lambent::cli
