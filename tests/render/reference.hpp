// Judging noisy pictures against a reference. tests/images/README.md explains the method.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "lambent/render/renderer.hpp"

namespace lambent::test {

/// Pictures of one scene that differ in their seed alone.
struct Runs {
  std::vector<Image> images;
  uint32_t samples = 0;  ///< For each pixel, over all of them.

  Image mean() const;
};

/// Shares the scene's samples among `count` runs. Throws if any sample is not finite.
Runs render_runs(Renderer& renderer, Scene scene, uint32_t count = 8);

struct Reference {
  Image mean;
  Image variance;  ///< Of one sample.
  uint32_t samples = 0;

  /// Uses the scene's size and sample count, and random numbers that no test uses.
  static Reference render(Renderer& renderer, Scene scene);
  static Reference read(const std::filesystem::path& folder);
  void write(const std::filesystem::path& folder) const;
};

/// The region and channel that came nearest to its limit, or went furthest beyond it.
struct Verdict {
  double share_of_limit = 0;
  std::string description;

  bool passes() const { return share_of_limit <= 1; }
};

Verdict judge(const Runs& runs, const Reference& reference);

/// Writes picture, reference and heat map, from left to right and enlarged.
void write_side_by_side(const std::filesystem::path& file, const Image& picture,
                        const Image& reference);

/// The stems of the scene files in a folder, sorted.
std::vector<std::string> scene_names(const std::filesystem::path& folder);

}  // namespace lambent::test
