// All that a device needs of a scene, kept up to date with the least work.
#pragma once

#include "lambent/bake/identities.hpp"
#include "lambent/device/device.hpp"
#include "lambent/scene/view.hpp"

namespace lambent {

/// Which parts of a scene were edited. The camera and the settings are always read anew.
struct Changes {
  bool shapes = false;
  bool materials = false;  ///< Or volumes.
  bool environment = false;
  bool lights = false;

  static constexpr Changes all() { return {true, true, true, true}; }

  friend constexpr Changes operator|(Changes a, Changes b) {
    return {a.shapes || b.shapes, a.materials || b.materials, a.environment || b.environment,
            a.lights || b.lights};
  }
};

class BakedScene {
 public:
  /// The most pixels in a picture.
  static constexpr uint64_t pixel_limit = 1U << 30;

  /// What differs from the scene that was baked last. Meshes are too large to compare, so the
  /// shapes have changed only if `shapes` are given, and are not those in use.
  Changes changes_in(const Scene& scene, const bake::Geometry* shapes) const;
  /// Returns the changes with those that follow from them. Throws InputError if the scene is not
  /// valid. Shapes that come baked are not looked at.
  Changes check(const Scene& scene, Changes changes, bool shapes_are_baked = false) const;
  /// Takes what `check` returned, and returns the parts that are now different. If it throws, the
  /// parts no longer belong together.
  Changes update(const Scene& scene, Changes changes,
                 std::shared_ptr<bake::Geometry> shapes = nullptr,
                 const bake::BuildContext& build = {});

  bool was_baked_with(const Settings& settings) const { return settings == source_.settings; }

  /// They must be valid.
  void set_views(std::span<const View> views);

  /// Calls `take` with each of those parts.
  template <class Take>
  void for_each_part(Changes which, const Take& take) const {
    if (which.shapes) take(*geometry_);
    if (which.materials) take(materials_);
    if (which.environment) take(environment_);
    if (which.lights) take(lights_);
    if (which.lights) take(identities_);
  }
  const bake::Geometry& geometry() const { return *geometry_; }
  const bake::Materials& materials() const { return materials_; }
  const bake::Lights& lights() const { return lights_; }
  bool has_sky() const { return environment_.mean_luminance > 0; }
  /// Those that the parts need, whatever the settings and the views.
  kernel::Features features() const {
    return geometry_->features | materials_.features | environment_.features | lights_.features;
  }
  /// Empty unless the settings have an AOV of ids.
  const bake::Identities& identities() const { return identities_; }
  /// The frame of the last views that were set. After `update`, that is the scene's first camera.
  const FrameRequest& frame() const { return frame_; }

 private:
  std::shared_ptr<bake::Geometry> geometry_;
  bake::Materials materials_;
  bake::Environment environment_;
  bake::Lights lights_;
  // These two are made when a setting first wants them.
  bake::Identities identities_;
  std::optional<double> lowest_point_;
  Scene source_;  ///< What was baked, without its shapes and cameras.
  uint64_t geometry_revision_ = 0;
  Size size_;  ///< Of each view.
  FrameRequest frame_{};
};

}  // namespace lambent
