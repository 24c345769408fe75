// Which views are guided. The answer depends on the scene, its settings and that view alone.
#pragma once

#include "lambent/render/baked_scene.hpp"

namespace lambent {

/// What unguided paths find from random places amid a scene's detail.
struct SceneProbe {
  double indoors = 0;            ///< The share of their first rays that hit something.
  double relative_variance = 0;  ///< Of one sample, as a mean over the places that get any light.
};

class GuidingChoice {
 public:
  /// Call it whenever the scene has been baked, with the parts that were.
  void update(const Scene& scene, Changes changes);

  /// The first view that passes the cheap tests has the scene probed, which takes milliseconds.
  bool guides(const BakedScene& baked, const View& view) const;

 private:
  Guiding setting_ = Guiding::off;
  uint32_t max_depth_ = 0;
  bool is_model_ = false;
  mutable std::optional<SceneProbe> probe_;
};

/// The kernel variant that has all that this one has, and follows the guiding field.
inline size_t guided_variant(size_t variant) {
  return kernel::choose_variant(kernel::variants.at(variant) | kernel::feature::guiding);
}

}  // namespace lambent
