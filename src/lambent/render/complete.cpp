#include "lambent/render/complete.hpp"

#include <utility>

#include "lambent/render/light_probe.hpp"
#include "lambent/scene/validate.hpp"

namespace lambent {
namespace {

void complete_with(LightChoice light, Scene& scene, std::optional<double> fov,
                   std::optional<Framing> framing) {
  const Camera camera = default_camera(scene, fov, framing);
  scene.settings.cutaway |= needs_cutaway(scene);
  light.apply(scene, {&camera, 1});
  scene.set_camera(camera);
  scene.settings.cutaway |= needs_cutaway(scene);  // The studio may call for it too.
}

}  // namespace

bool LightChoice::apply(Scene& scene, std::span<const Camera> views) {
  if (scene.environment) return false;
  const bool is_open = is_open_for(scene);
  if (is_open && !own_lights_suffice) {
    if (!shapes) shapes = bake_shapes(scene, build);
    own_lights_suffice = lambent::own_lights_suffice(scene, views, shapes);
  }
  if (own_lights_suffice.value_or(is_finished(scene))) return false;
  scene.environment = Environment{Studio{}};
  return is_open;
}

void complete(Scene& scene, std::optional<double> fov, std::optional<Framing> framing) {
  validate_shapes(scene);
  LightChoice light;
  if (LightChoice::is_open_for(scene)) {
    const BuildEffort effort = std::exchange(scene.settings.build_effort, BuildEffort::quick);
    light.shapes = bake_shapes(scene);
    scene.settings.build_effort = effort;
  }
  complete_with(light, scene, fov, framing);
}

std::shared_ptr<bake::Geometry> complete_and_bake(Scene& scene, std::optional<double> fov,
                                                  std::optional<Framing> framing) {
  const LightChoice light{.shapes = bake_shapes(scene)};
  complete_with(light, scene, fov, framing);
  return light.shapes;
}

std::shared_ptr<bake::Geometry> bake_shapes(const Scene& scene, const bake::BuildContext& build) {
  validate_shapes(scene);
  return std::make_shared<bake::Geometry>(bake::bake_geometry(scene, build));
}

}  // namespace lambent
