// The slow part of opening a scene, which any thread can do while another scene renders.
#pragma once

#include "lambent/bake/geometry.hpp"
#include "lambent/scene/parts.hpp"

namespace lambent {

/// A scene as its file has it. Threads share it, and nothing changes it.
class BaseScene {
 public:
  /// Throws InputError if the scene is not valid.
  explicit BaseScene(Scene scene, const OwnParts& own = {});
  BaseScene(const BaseScene&) = delete;
  BaseScene& operator=(const BaseScene&) = delete;

  const Scene& scene() const { return scene_; }
  const Parts& parts() const { return parts_; }
  const WorldBounds& bounds() const { return bounds_; }
  /// The diagonal of the bounds, or 1 if they have none.
  double size() const {
    const double diagonal = length(bounds_.size());
    return bounds_.empty() || diagonal == 0 ? 1 : diagonal;
  }

  /// A copy, as `load_scene` would give it. `warn` hears of edits that fit no part.
  Scene with(const Edits& edits, const WarningSink& warn = {}) const;

 private:
  Scene scene_;
  Parts parts_;
  WorldBounds bounds_;
};

struct PreparedScene {
  /// Throws InputError if the scene cannot be rendered. Given `shapes`, it does not bake its own.
  PreparedScene(std::shared_ptr<const BaseScene> from, const SceneOverrides& overrides,
                const WarningSink& warn = {}, std::shared_ptr<bake::Geometry> shapes = nullptr);

  std::shared_ptr<const BaseScene> base;
  Edits edits;
  Scene scene;                               ///< With those edits.
  std::shared_ptr<bake::Geometry> geometry;  ///< Of that scene.
};

}  // namespace lambent
