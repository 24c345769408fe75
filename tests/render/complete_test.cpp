#include "lambent/render/complete.hpp"

#include "lambent/scene/fingerprint.hpp"
#include "lambent/scene/validate.hpp"
#include "support/rendering.hpp"

namespace lambent {
namespace {

/// A single-sided wall that a camera faces, with a glass ball and a point light before it.
Scene wall_model(float intensity) {
  return {.materials = {{.double_sided = false}, {.surface = Dielectric{}}},
          .meshes = {make_quad({4, 0, 0}, {0, 4, 0}, 0)},
          .instances = {{.transform = Transform::translation({-2, -2, -5})}},
          .spheres = {{.centre = {0.5, 0, -4}, .radius = 0.5, .material = 1}},
          .cameras = {Camera{}},
          .settings = {.size = Size{12, 9}, .spp = 4},
          .point_lights = {{.position = {0, 0, -2}, .intensity = Rgb::all(intensity)}},
          .is_model = true};
}

bool has_studio(const Scene& scene) { return scene.environment == Environment{Studio{}}; }

TEST(Complete, GivesABareOrEmptySceneACameraAndTheStudio) {
  Scene bare = wall_model(1);
  bare.cameras.clear();
  for (Scene scene : {bare, Scene{}}) {
    complete(scene, 25);
    ASSERT_TRUE(is_finished(scene));
    EXPECT_EQ(scene.cameras[0].fov, 25);
    EXPECT_TRUE(has_studio(scene));
    EXPECT_NO_THROW(validate_view(scene));
  }
}

TEST(Complete, GivesAWellLitModelOnlyTheCutaway) {
  Scene scene = wall_model(10);
  complete(scene);
  EXPECT_EQ(scene.cameras.size(), 1U);
  EXPECT_FALSE(scene.environment);
  Scene expected = wall_model(10);
  expected.settings.cutaway = true;
  EXPECT_EQ(scene.settings, expected.settings);
  EXPECT_EQ(fingerprint_of(scene), fingerprint_of(expected));
}

TEST(Complete, LightsADarkModelButNotADarkComposedScene) {
  for (const bool is_model : {true, false}) {
    Scene scene = wall_model(1e-3f);
    scene.is_model = is_model;
    complete(scene);
    EXPECT_EQ(has_studio(scene), is_model);
    EXPECT_EQ(scene.settings.cutaway, is_model);
  }
}

TEST(Complete, TheShapesThatWereProbedGiveTheBitsOfFreshOnes) {
  Scene scene = wall_model(10);
  const auto shapes = complete_and_bake(scene);
  Renderer renderer(open_device(DeviceChoice::parse("cpu")));
  renderer.set_scene(scene, Changes::all(), shapes);
  EXPECT_EQ(&renderer.baked_scene().geometry(), shapes.get());
  renderer.render();
  const Image reused = renderer.image();
  renderer.set_scene(scene);
  renderer.render();
  EXPECT_TRUE(test::same_bits(reused, renderer.image()));
}

TEST(LightChoice, BakesNothingUnlessAModelHasACameraAndLightsButNoEnvironment) {
  using Edit = void (*)(Scene&);
  for (const Edit edit :
       std::initializer_list<Edit>{[](Scene& scene) { scene.cameras.clear(); },
                                   [](Scene& scene) { scene.point_lights.clear(); },
                                   [](Scene& scene) { scene.environment.emplace(); },
                                   [](Scene& scene) { scene.is_model = false; }}) {
    Scene scene = wall_model(1);
    edit(scene);
    LightChoice choice;
    EXPECT_FALSE(choice.apply(scene, std::array{Camera{}}));
    EXPECT_EQ(choice.shapes, nullptr);
  }
}

}  // namespace
}  // namespace lambent
