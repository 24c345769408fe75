#include "viewer/model/navigation.hpp"

#include "support/vectors.hpp"

namespace lambent::viewer {
namespace {

using test::is_near;

/// At the origin, its picture is 10 high.
const Camera from_the_front{.look_from = {0, 0, 5}, .look_at = {0, 0, 0}, .fov = 90};

TEST(Navigation, OrbitingMovesTheCameraAndTurningWhatItLooksAt) {
  EXPECT_TRUE(is_near(orbited(from_the_front, {90, 0}).look_from, {-5, 0, 0}, 1e-6));
  EXPECT_TRUE(
      is_near(orbited(from_the_front, {0, 30}).look_from, {0, 2.5, 2.5 * std::sqrt(3)}, 1e-6));
  EXPECT_TRUE(is_near(turned(from_the_front, {90, 0}).look_at, {5, 0, 5}, 1e-6));
}

TEST(Navigation, AnOrbitKeepsItsDistanceAndStopsShortOfThePoles) {
  const Camera from_above = upright({.look_from = {0, 5, 0}, .look_at = {0, 0, 0}});
  for (Camera camera : {from_the_front, from_above}) {
    for (int i = 0; i < 100; ++i) {
      camera = orbited(camera, {0, i < 30 ? 7.0f : -7.0f});
      ASSERT_NEAR(length(camera.look_from), 5, 1e-6);
      ASSERT_TRUE(is_near(camera.axes().right, {1, 0, 0}, 1e-6)) << i;
      ASSERT_GT(camera.axes().up.y, 0) << i;
    }
    EXPECT_LT(camera.look_from.y, -4.99);
  }
}

TEST(Navigation, PanningAndZoomingAreMeasuredInThePicture) {
  EXPECT_TRUE(is_near(panned(from_the_front, {0.5f, 0.25f}).look_at, {-5, 2.5, 0}, 1e-6));
  EXPECT_TRUE(is_near(zoomed(from_the_front, 2).look_from, {0, 0, 2.5}, 1e-9));
  EXPECT_EQ(zoomed({.orthographic_height = 6}, 2).orthographic_height, 3);
  EXPECT_GT(zoomed(from_the_front, 1e300).look_from.z, 0);
}

TEST(Navigation, ANewPivotKeepsTheViewAndTheFocus) {
  const Camera camera = pivoting_at({.aperture = 0.1}, 20);
  EXPECT_TRUE(is_near(camera.look_at, {0, 0, -20}, 1e-9));
  EXPECT_EQ(camera.focus_distance, 1);
}

TEST(Navigation, ProjectsWhatIsInFrontOfTheCamera) {
  const auto projected = [](Vec3d a, Vec3d b) { return project(from_the_front, {200, 100}, a, b); };
  const auto [far, near] = projected({-10, 5, 0}, {1, -1, 3}).value();
  EXPECT_NEAR(std::hypot(far.x, far.y), 0, 1e-6);
  EXPECT_NEAR(std::hypot(near.x - 0.625, near.y - 0.75), 0, 1e-6);
  EXPECT_GT(projected({1, 0, 0}, {1, 0, 9}).value().second.x, 1) << "it leaves on its own side";
  EXPECT_FALSE(projected({0, 0, 6}, {1, 0, 9}));
}

}  // namespace
}  // namespace lambent::viewer
