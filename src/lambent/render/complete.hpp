// Giving a scene the camera and the light that it lacks.
#pragma once

#include <span>

#include "lambent/bake/geometry.hpp"
#include "lambent/scene/defaults.hpp"

namespace lambent {

/// The choice between a scene's own lights and the studio. Keeping one for several views, or for
/// the frames of an animation, lights them all alike.
struct LightChoice {
  /// Probed when it is first needed, unless it is set before.
  std::optional<bool> own_lights_suffice;
  /// The scene's shapes, which the probe bakes if they are null. Pass them on to the renderer.
  std::shared_ptr<bake::Geometry> shapes;
  bake::BuildContext build{};  ///< For baking them.

  /// Whether the probe has a say in it: in a model with a camera and lights, but no environment.
  static bool is_open_for(const Scene& scene) {
    return scene.is_model && !scene.environment && is_finished(scene);
  }

  /// Gives a scene with no environment the studio, unless it has a camera and lights. A model's
  /// lights must also light what `views` see. The scene must still have only its own cameras, and
  /// already have the `cutaway` that it would be rendered with under its own lights.
  /// Returns whether the studio was added in spite of its lights.
  bool apply(Scene& scene, std::span<const Camera> views);
};

/// Makes the choices that a scene leaves open, as `lambent render` does: the camera, the studio,
/// and for a model `cutaway`. Set the size first. Throws InputError if the scene is not valid.
///
/// To judge a model's own lights it may build a quick BVH, which it does not keep.
void complete(Scene& scene, std::optional<double> fov = {}, std::optional<Framing> framing = {});

/// The same, but it always builds the scene's real BVH, and returns it for `Renderer::set_scene`.
std::shared_ptr<bake::Geometry> complete_and_bake(Scene& scene, std::optional<double> fov = {},
                                                  std::optional<Framing> framing = {});

/// Throws InputError if the shapes are not valid.
std::shared_ptr<bake::Geometry> bake_shapes(const Scene& scene,
                                            const bake::BuildContext& build = {});

}  // namespace lambent
