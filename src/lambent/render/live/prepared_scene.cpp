#include "lambent/render/live/prepared_scene.hpp"

#include "lambent/scene/validate.hpp"

namespace lambent {
namespace {

Scene with_valid_shapes(Scene scene) {
  validate_shapes(scene);
  return scene;
}

}  // namespace

BaseScene::BaseScene(Scene scene, const OwnParts& own)
    : scene_(with_valid_shapes(std::move(scene))), parts_(scene_, own), bounds_(scene_.bounds()) {}

Scene BaseScene::with(const Edits& edits, const WarningSink& warn) const {
  Scene copy = scene_;
  for (const PartKind kind : part_kinds) parts_.apply(kind, edits, copy, warn);
  return copy;
}

PreparedScene::PreparedScene(std::shared_ptr<const BaseScene> from, const SceneOverrides& overrides,
                             const WarningSink& warn, std::shared_ptr<bake::Geometry> shapes)
    : base(std::move(from)),
      edits(overrides.edits),
      scene(base->with(edits, warn)),
      geometry(std::move(shapes)) {
  scene.cameras = {overrides.camera};
  scene.settings = overrides.settings;
  validate_view(scene);
  validate_shapes(scene);
  validate_lights(scene);
  if (!geometry) geometry = std::make_shared<bake::Geometry>(bake::bake_geometry(scene));
}

}  // namespace lambent
