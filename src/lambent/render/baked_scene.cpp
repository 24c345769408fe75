#include "lambent/render/baked_scene.hpp"

#include <fmt/core.h>

#include "lambent/bake/camera.hpp"
#include "lambent/bake/enclosure.hpp"
#include "lambent/scene/defaults.hpp"
#include "lambent/scene/validate.hpp"

namespace lambent {

Changes BakedScene::check(const Scene& scene, Changes changes, bool shapes_are_baked) const {
  validate_view(scene);
  if (const Size size = frame_size(scene); size.area() > pixel_limit) {
    throw InputError(fmt::format("{}x{} is more than the limit of {} pixels", size.width,
                                 size.height, pixel_limit));
  }
  changes.materials |= changes.shapes || scene.settings.clay != settings_.clay;
  changes.lights |= changes.materials || changes.environment ||
                    scene.settings.light_picking != settings_.light_picking;
  if (changes.shapes && !shapes_are_baked) validate_shapes(scene);
  if (changes.lights) validate_lights(scene);
  return changes;
}

Changes BakedScene::update(const Scene& scene, Changes changes,
                           std::shared_ptr<bake::Geometry> shapes) {
  // Every other part bears on the lights.
  if (changes.lights) {
    const std::vector<Material> materials = bake::materials_in_effect(scene);
    if (changes.shapes) {
      geometry_ =
          shapes ? std::move(shapes) : std::make_shared<bake::Geometry>(bake::bake_geometry(scene));
    }
    if (changes.materials) {
      materials_ = bake::bake_materials(materials);
      changes.shapes |= bake::tag_primitives(*geometry_, materials);
    }
    if (changes.environment)
      environment_ = bake::bake_environment(scene.environment.value_or(Environment{}));
    lights_ = bake::bake_lights(scene, materials, *geometry_, environment_);
  }
  settings_ = scene.settings;
  aim(scene);
  return changes;
}

void BakedScene::aim(const Scene& scene) {
  const Size size = frame_size(scene);
  const kernel::Camera camera =
      bake::bake_camera(scene.cameras[0], size, settings_.filter, geometry_->origin);
  frame_ = {
      .setup = {camera, size.width, 0, settings_.max_depth,
                bake::media_around(camera.position, *geometry_, materials_), settings_.transparent},
      .pixel_count = static_cast<uint32_t>(size.area()),
      .seed = settings_.seed,
      .sampler = settings_.sampler,
      .variant = kernel::choose_variant(geometry_->features | materials_.features |
                                        environment_.features | lights_.features),
  };
}

}  // namespace lambent
