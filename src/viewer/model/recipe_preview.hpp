// What a recipe would make of the open scene: its cameras, and small pictures of its views.
#pragma once

#include <atomic>

#include "lambent/base/futures.hpp"
#include "lambent/device/devices.hpp"
#include "lambent/device/snapshot.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent::viewer {

/// It renders on a thread and a device of its own, so the viewer's picture goes on.
class RecipePreview {
 public:
  static constexpr size_t most_views_on_a_sheet = 24;

  struct Result {
    std::vector<Camera> cameras;            ///< In the scene's own world.
    size_t views_on_sheet = 0;              ///< Evenly picked from those.
    std::shared_ptr<const Snapshot> sheet;  ///< To be shown without a tone curve.
  };

  /// `recipe` is as `--recipe` takes it.
  RecipePreview(std::string recipe, Scene scene, const DeviceChoice& device);
  ~RecipePreview() { is_wanted_ = false; }
  RecipePreview(const RecipePreview&) = delete;
  RecipePreview& operator=(const RecipePreview&) = delete;

  const std::string& recipe() const { return recipe_; }
  bool is_busy() const { return work_.valid(); }
  /// Null until it is done. Throws what the work threw, once.
  const Result* collect();

 private:
  std::string recipe_;
  std::atomic<bool> is_wanted_ = true;
  std::optional<Result> result_;
  std::future<Result> work_;  ///< Last, so that it ends before what it reads.
};

}  // namespace lambent::viewer
