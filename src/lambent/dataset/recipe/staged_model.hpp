// One model as a recipe shows it: normalized and lit, with its cameras and lamps drawn.
#pragma once

#include <future>

#include "lambent/dataset/recipe/dice.hpp"
#include "lambent/dataset/recipe/plan.hpp"
#include "lambent/render/renderer.hpp"
#include "lambent/scene/extent.hpp"

namespace lambent::dataset {

/// A shot of one model, with what was drawn for it.
struct StagedView : View {
  std::optional<Angles> angles{};
  std::vector<Lamp> lamps{};    ///< Its `lights`, in the recipe's world and units.
  std::optional<size_t> map{};  ///< Among the plan's maps.
};

struct Staging {
  std::vector<StagedView> views;  ///< One for each shot.
  WorldBounds bounds;             ///< Around all frames.
  Normalization normalization;
  double deepest = 0;  ///< No depth is greater.
};

/// Reads a model at its first frame, with the plan's `first_load_options`. Throws InputError.
Scene read_model(const RecipePlan& plan, const std::filesystem::path& file,
                 const LoadOptions& load);
/// Throws InputError if there is no such file. A misspelt folder would otherwise be blamed for its
/// extension.
void require_file(const std::filesystem::path& file);

/// Call it when `begin_run` has failed. If even an empty scene fails, the fault is the device's and
/// not the model's, and this throws too.
inline void check_device(Renderer& renderer, const RecipePlan& plan) {
  renderer.set_scene({.cameras = {Camera{}}, .settings = {.size = plan.shots[0].size}});
}

/// Shots that share a frame, a map and a size, and so need nothing baked between them.
using Run = std::vector<uint32_t>;

class StagedModel {
 public:
  /// `scene` is what `read_model` gave, with the same `load`. All that is drawn follows from the
  /// seed and `name`. It bakes the shapes, and needs no renderer. Throws InputError. The plan must
  /// outlive it.
  StagedModel(const RecipePlan& plan, Scene scene, const std::filesystem::path& file,
              const LoadOptions& load, const std::string& name, bake::BuildContext build);
  StagedModel(const StagedModel&) = delete;
  StagedModel& operator=(const StagedModel&) = delete;

  const Staging& staging() const { return staging_; }
  /// At the frame that was last given to a renderer, or else the first.
  const Scene& scene() const { return scene_; }
  /// Spent on the shapes so far.
  double bake_seconds() const { return bake_seconds_; }
  const Dice& dice() const { return dice_; }
  /// Whether the user should be told `studio_note`.
  bool has_added_studio() const { return has_added_studio_; }

  std::vector<Run> runs_of(std::vector<uint32_t> shots) const;
  /// Gives the renderer the scene of `runs[index]`, and returns that run's views. Meanwhile another
  /// thread prepares the next run's.
  std::vector<View> begin_run(Renderer& renderer, std::span<const Run> runs, size_t index);

 private:
  /// What a run needs that the one before has not.
  struct Preparation {
    std::optional<Scene> pose;
    std::shared_ptr<bake::Geometry> shapes;
    std::optional<EnvironmentMap> map;
  };

  Scene posed(uint32_t frame, bool with_motion) const;
  void for_each_pose(const std::function<void(const Scene&)>& visit) const;
  WorldBounds bounds_of_poses() const;
  double normalize();
  void place_views(double radius);
  void light();
  std::shared_ptr<bake::Geometry> baked(const Scene& pose) const;
  std::future<Preparation> start_preparing(uint32_t shot);

  const RecipePlan& plan_;
  Scene scene_;
  Dice dice_;
  bake::BuildContext build_;
  double bake_seconds_ = 0;
  std::function<Scene(uint32_t frame, bool with_motion)> read_pose_;  ///< Empty if nothing moves.
  std::optional<WorldBounds> normalized_cube_;  ///< What `fit_to_unit_cube` gets.
  std::optional<uint32_t> frame_;               ///< Of the scene, or of `next_` while there is one.
  std::shared_ptr<bake::Geometry> shapes_;
  Staging staging_;
  bool has_added_studio_ = false;
  std::future<Preparation> next_;  ///< Last, so that it ends before what it reads.
};

}  // namespace lambent::dataset
