#include "lambent/scene/defaults.hpp"
#include "lambent/scene/extent.hpp"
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

TEST(TightFraming, FitsSpheresInPerspectiveAndInParallel) {
  const Scene scene{.materials = {Material{}}, .spheres = {{.centre = {5, 6, 7}, .radius = 2}}};
  const Camera camera = tightly_framed(three_quarter_camera(60), scene, {200, 100});
  EXPECT_LT(length(camera.look_at - scene.spheres[0].centre), 1e-9);
  const double half_angle = std::asin(2 / length(camera.look_from - camera.look_at));
  EXPECT_NEAR(std::tan(half_angle) / std::tan(radians(30)), 0.85, 1e-9);
  const Camera parallel = tightly_framed({.orthographic_height = 1}, scene, {100, 200});
  EXPECT_NEAR(parallel.orthographic_height.value(), 8 / 0.85, 1e-9);
}

TEST(Normalize, ScalesRangesAndClippingPlanes) {
  Scene scene{.materials = {Material{}},
              .spheres = {{.radius = 2}},
              .cameras = {{.clip_near = 1, .clip_far = 8}},
              .point_lights = {{.range = 2}}};
  normalize_to_unit_cube(scene);
  EXPECT_EQ(scene.point_lights[0].range, 0.5f);
  EXPECT_EQ(scene.cameras[0].clip_near, 0.25);
  EXPECT_EQ(scene.cameras[0].clip_far, 2);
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
  expect_refused("main", [](Scene& scene) { scene.cameras[0].clip_near = -1; });
  expect_refused("main", [](Scene& scene) { scene.cameras[0].clip_far = 0; });
  expect_refused("spp", [](Scene& scene) { scene.settings.spp = 0; });
}

}  // namespace
}  // namespace lambent
