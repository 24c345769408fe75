#include "lambent/scene/defaults.hpp"
#include "lambent/scene/validate.hpp"
#include "support/files.hpp"

namespace lambent {
namespace {

Scene bare_model() {
  Scene scene{.materials = {Material{}},
              .meshes = {make_quad({1, 0, 0}, {0, 1, 0}, 0)},
              .instances = {{.name = "left"}},
              .spheres = {{.name = "ball", .centre = {5, 0, 0}}}};
  scene.meshes[0].name = "wall";
  return scene;
}

/// How far towards the frame's edge the outermost corner appears: 1 is on it.
double filled_share(const Camera& camera, const WorldBounds& bounds, Size size) {
  const Vec3d forward = normalize(camera.look_at - camera.look_from);
  const Vec3d right = normalize(cross(forward, camera.up));
  double share = 0;
  for (int i = 0; i < 8; ++i) {
    const Vec3d corner = bounds.corner(i) - camera.look_from;
    const double half_height = dot(corner, forward) * std::tan(radians(camera.fov) / 2);
    if (half_height <= 0) return infinity;
    share = max(share, std::abs(dot(corner, cross(right, forward))) / half_height);
    share = max(share, std::abs(dot(corner, right)) / (half_height * size.width / size.height));
  }
  return share;
}

TEST(FramingCamera, JustHoldsTheBounds) {
  const Vec3d low{-7, 1e3, 2};
  for (const Vec3d extent : {Vec3d{1, 1, 1}, {1e6, 1, 1}, {0, 1e-6, 0}, {3, 0, 50}}) {
    for (const Size size : {Size{400, 100}, Size{100, 400}}) {
      for (const double fov : {5, 40, 150}) {
        const WorldBounds bounds{low, low + extent};
        EXPECT_THAT(filled_share(framing_camera(bounds, size, fov), bounds, size),
                    testing::AllOf(testing::Gt(0.85), testing::Lt(1)));
      }
    }
  }
}

TEST(FrameSize, FollowsTheSettingsOrElseTheCamera) {
  Scene scene{.cameras = {{.aspect_ratio = 0.5}}};
  EXPECT_EQ(frame_size(scene), (Size{512, 1024}));
  scene.settings.size = Size{3, 2};
  EXPECT_EQ(frame_size(scene), (Size{3, 2}));
}

TEST(Complete, GivesABareOrEmptySceneACameraAndTheStudio) {
  for (Scene scene : {bare_model(), Scene{}}) {
    complete(scene, 25);
    ASSERT_TRUE(is_finished(scene));
    EXPECT_EQ(scene.cameras[0].fov, 25);
    EXPECT_TRUE(std::holds_alternative<Studio>(scene.environment.value().source));
    EXPECT_NO_THROW(validate_view(scene));
  }
}

TEST(Complete, LeavesAFinishedSceneAlone) {
  Scene scene = bare_model();
  scene.cameras.emplace_back();
  scene.materials[0].emission.value = {1, 1, 1};
  complete(scene);
  EXPECT_EQ(scene.cameras.size(), 1U);
  EXPECT_FALSE(scene.environment);
}

TEST(Validate, NamesWhatIsWrong) {
  const auto expect_refused = [](const std::string& name, void (*spoil)(Scene&)) {
    Scene scene = bare_model();
    scene.cameras.push_back({.name = "main"});
    const auto validate = [&] {
      validate_shapes(scene);
      validate_view(scene);
    };
    EXPECT_NO_THROW(validate());
    spoil(scene);
    EXPECT_THAT(validate, test::throws_input_error(name));
  };
  expect_refused("wall", [](Scene& scene) { scene.meshes[0].material = 1; });
  expect_refused("wall", [](Scene& scene) { scene.meshes[0].triangles[1][2] = 4; });
  expect_refused("wall", [](Scene& scene) { scene.meshes[0].uvs.pop_back(); });
  expect_refused("wall", [](Scene& scene) { scene.meshes[0].positions[0].y = infinity; });
  expect_refused("left", [](Scene& scene) { scene.instances[0].mesh = 1; });
  expect_refused("left", [](Scene& scene) { scene.instances[0].transform.origin.x = infinity; });
  expect_refused("ball", [](Scene& scene) { scene.spheres[0].radius = 0; });
  expect_refused("no camera", [](Scene& scene) { scene.cameras.clear(); });
  expect_refused("main", [](Scene& scene) { scene.cameras[0].look_at = {0, 0, 0}; });
  expect_refused("main", [](Scene& scene) { scene.cameras[0].fov = 180; });
  expect_refused("spp", [](Scene& scene) { scene.settings.spp = 0; });
}

}  // namespace
}  // namespace lambent
