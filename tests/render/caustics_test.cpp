// Point, spot and directional lights behind solid glass and in mirrors, against closed forms.

#include "lambent/image/compare.hpp"
#include "render/stage.hpp"
#include "render/within.hpp"
#include "support/rendering.hpp"

namespace lambent::test {
namespace {

constexpr double ior = 1.5;
constexpr double reflectance = 0.04;  // At normal incidence.

Material glass() { return white(Dielectric{}); }
Material mirror() { return white(Conductor{{0}}); }

/// Lights are scaled so that, with nothing in the way, the floor's radiance is its irradiance.
class Caustics : public OnDevice {
 protected:
  Caustics() { stage.sheet(0, 0.01f, matte(1)); }

  void add_sun(Vec3d direction = {0, -1, 0}) {
    stage.distant_lights.push_back({.direction = direction, .irradiance = Rgb::all(pi)});
  }
  void add_point(Vec3d position) {
    stage.point_lights.push_back({.position = position, .intensity = Rgb::all(pi)});
  }
  void add_slab(float bottom, float thickness, const Material& material) {
    stage.place(make_box({20, thickness, 20}, stage.add(material)),
                Transform::translation({0, bottom + thickness / 2, 0}));
  }

  Rgb at_origin(uint32_t spp = 256) {
    stage.view({.look_from = {0, 0.1, 0.1}, .look_at = {}, .fov = 0.01}, {4, 4}, samples(spp));
    return mean(render(stage));
  }

  /// The path tracer finds a lamp that has a size by itself. The light passes a slab, a mirror and
  /// a ball, and the camera sees only the floor.
  void expect_like_a_lamp(const Material& of_ball, uint32_t spp) {
    constexpr float radius = 0.2f;
    stage = {};
    stage.sheet(0, 3, matte(0.8f));
    stage.sphere({0, 0.7, 0}, 0.6f, of_ball);
    add_slab(2, 0.3f, glass());
    stage.quad({-1.2f, 1, 0}, {0, 0, 2}, {0.2f, 1.8f, 0}, mirror());
    stage.settings.guiding = Guiding::off;
    stage.view(
        {.look_from = {0, 0.05, 0}, .look_at = {}, .up = {0, 0, 1}, .orthographic_height = 2},
        {16, 16}, samples(spp));
    Stage with_lamp = stage;
    with_lamp.sphere({0.2, 3, 0}, radius, lamp(1 / square(radius)));
    with_lamp.settings.spp = samples(8 * spp);
    add_point({0.2, 3, 0});
    EXPECT_TRUE(within(mean(render(stage)), to_double(mean(render(with_lamp))), 0.03));
  }

  Stage stage;
};
LAMBENT_TEST_ON_EVERY_DEVICE(Caustics);

TEST_P(Caustics, ASlabPassesTheSunWithAllItsInnerReflections) {
  add_sun();
  add_slab(1, 0.5f, glass());
  EXPECT_TRUE(within(at_origin(), 2 * ior / (ior * ior + 1), 0.005));
}

TEST_P(Caustics, ASlantingSunFollowsFresnelsEquations) {
  // At Brewster's angle only one polarisation is reflected.
  const double angle = std::atan(ior);
  const double reflected = square((ior * ior - 1) / (ior * ior + 1)) / 2;
  add_sun({std::sin(angle), -std::cos(angle), 0});
  add_slab(1, 0.5f, glass());
  stage.settings.max_depth = 3;
  EXPECT_TRUE(within(at_origin(), std::cos(angle) * square(1 - reflected), 0.002));
}

TEST_P(Caustics, APointLightLooksNearerThroughASlab) {
  add_point({0, 4, 0});
  add_slab(1, 2, glass());
  stage.settings.max_depth = 3;
  EXPECT_TRUE(within(at_origin(), square(1 - reflectance) / square(2 + 2 / ior), 0.002));
}

TEST_P(Caustics, ALightMayAllButTouchTheGlass) {
  add_point({0, 3, 0});
  add_slab(2.989f, 0.01f, glass());
  stage.settings.max_depth = 3;
  EXPECT_TRUE(within(at_origin(), square(1 - reflectance) / square(2.99 + 0.01 / ior), 0.003));
}

TEST_P(Caustics, ABulbFarFromTheScenesMiddleIsAsBright) {
  add_point({0, 3, 0});
  stage.sphere({0, 3, 0}, 0.05f, glass());
  stage.sphere({-600, 0, 0}, 1, matte(0));
  stage.settings.max_depth = 2;
  EXPECT_TRUE(within(at_origin(), (1 - reflectance) / 9, 0.01));
}

TEST_P(Caustics, ARangeIsMeasuredAlongTheWholeWay) {
  add_point({0, 4, 0});
  add_slab(3, 0.5f, glass());
  stage.settings.max_depth = 3;
  const double unlimited = at_origin(16).x;
  stage.point_lights[0].range = 8;
  EXPECT_TRUE(within(at_origin(16), unlimited * 15 / 16, 0.001));
  stage.point_lights[0].range = 3;
  EXPECT_EQ(at_origin(16), Rgb{});
}

TEST_P(Caustics, FaintLightsDoNotDrownTheOneThatMatters) {
  add_point({0, 4, 0});
  add_slab(1, 2, glass());
  stage.settings.max_depth = 3;
  for (const size_t count : {10, 1000}) {
    while (stage.point_lights.size() < count) {
      const auto x = static_cast<double>(stage.point_lights.size());
      stage.point_lights.push_back({.position = {x, -9, 0}, .intensity = Rgb::all(1e-6f)});
    }
    EXPECT_TRUE(within(at_origin(16), square(1 - reflectance) / square(2 + 2 / ior), 0.002));
  }
}

TEST_P(Caustics, ManyLightsAllCount) {
  for (int i = 0; i < 100; ++i) add_point({0, 4 + i % 2 * 4.0, 0});
  add_slab(1, 2, glass());
  stage.settings.max_depth = 3;
  const double of_two = 1 / square(2 + 2 / ior) + 1 / square(6 + 2 / ior);
  EXPECT_TRUE(within(at_origin(1024), 50 * of_two * square(1 - reflectance), 0.01));
}

TEST_P(Caustics, AnImageThatIsJustHiddenGivesNoLight) {
  add_point({0, 1, 0});
  stage.quad({1, 0.5f, 0}, {0, 0, 1}, {0, 1, 0}, mirror());
  // It hides the light, and reaches a millimetre into the way from the mirror to it.
  stage.quad({0.0005f, 0.9f, 0}, {0.401f, 0, 0}, {0, 0, 1}, matte(0));
  EXPECT_EQ(at_origin(1024), Rgb{});
}

TEST_P(Caustics, EachBendCountsTowardsTheDepth) {
  add_sun();
  add_slab(1, 0.5f, glass());
  stage.settings.max_depth = 2;
  EXPECT_EQ(at_origin(16), Rgb{});
}

TEST_P(Caustics, ColouredGlassAbsorbsOnTheWay) {
  Material tinted = glass();
  tinted.interior.absorption = {0, 1, 2};
  add_sun();
  add_slab(1, 0.5f, tinted);
  stage.settings.max_depth = 3;
  const Vec3d passed{1, std::exp(-0.5), std::exp(-1)};
  EXPECT_TRUE(within(at_origin(), passed * square(1 - reflectance), 0.002));
}

// Beyond its focus, only paraxial rays reach the axis.
TEST_P(Caustics, ABallLensGathersAndSpreadsTheSun) {
  constexpr double focal_length = ior / (2 * (ior - 1));
  add_sun();
  stage.settings.max_depth = 3;
  // It reflects nothing, as the sun that grazed its rim would be focused on the axis too.
  stage.sphere({}, 1,
               white(MetallicRoughness{.metallic = {0},
                                       .roughness = {0},
                                       .specular = {0},
                                       .transmission = {1},
                                       .thin_walled = false}));
  for (const double height : {1.8, 3.0, 12.0}) {
    stage.spheres[0].centre.y = height;
    const double expected = 1 / square(height / focal_length - 1);
    EXPECT_TRUE(within(at_origin(), expected, 0.005)) << height;
  }
}

// What the wall reflects goes back through the light, and leaves on the other side.
TEST_P(Caustics, AllLightLeavesAClearBallFromItsCentre) {
  add_point({0, 2, 0});
  stage.sphere({0, 2, 0}, 0.5f, glass());
  stage.settings.max_depth = 2;
  const double straight = at_origin().x;
  EXPECT_NEAR(straight, (1 - reflectance) / 4, 0.002 * straight);
  stage.settings.max_depth = 3;
  EXPECT_NEAR(at_origin(16384).x / straight, 1 + reflectance, 0.004);
}

TEST_P(Caustics, AMirrorAddsTheImageOfALight) {
  add_point({0, 1, 0});
  stage.quad({1, 0.5f, 0}, {0, 0, 1}, {0, 1, 0}, mirror());
  EXPECT_TRUE(within(at_origin(16384), 1 + 1 / std::pow(5, 1.5), 0.002));
}

TEST_P(Caustics, ASpotLightsTheFloorByAMirrorBehindIt) {
  add_point({0, 1, 0});
  stage.point_lights[0].spot = Spot{.direction = {0, 1, 0}, .inner_angle = 30};
  stage.quad({0, 2, 0}, {0.5f, 0, 0}, {0, 0, 0.5f}, mirror());
  stage.settings.max_depth = 2;
  EXPECT_TRUE(within(at_origin(4096), 1.0 / 9, 0.01));
}

TEST_P(Caustics, PanesAreCountedOnceWithAndWithoutASlab) {
  add_sun();
  stage.sheet(0.5f, 4, white(Dielectric{.thin_walled = true}));
  stage.sphere({0, -5, 0}, 1, mirror());
  EXPECT_TRUE(within(at_origin(), 1 - reflectance, 0.002));
  add_slab(1, 0.5f, glass());
  stage.settings.max_depth = 3;
  EXPECT_TRUE(within(at_origin(), std::pow(1 - reflectance, 3), 0.002));
}

TEST_P(Caustics, WhatIsBehindTheGlassStillCastsItsShadow) {
  add_sun();
  add_slab(1, 0.5f, glass());
  stage.sheet(2, 1, matte(0));
  EXPECT_EQ(at_origin(16), Rgb{});
}

TEST_P(Caustics, SeveralLightsOfSceneAndViewAddUp) {
  add_sun();
  add_point({0, 4, 0});
  add_slab(1, 2, glass());
  stage.settings.max_depth = 3;
  const double of_scene = at_origin().x;
  View view{stage.cameras[0]};
  view.lights = {stage.distant_lights[0], stage.point_lights[0]};
  renderer().set_views({&view, 1});
  renderer().render();
  EXPECT_NEAR(of_scene, square(1 - reflectance) * (1 + 1 / square(2 + 2 / ior)), 0.005);
  EXPECT_NEAR(mean(renderer().image()).x, 2 * of_scene, 0.01);
}

TEST_P(Caustics, AViewsLampAloneGivesTheSameLightWithFewOrClampedSamples) {
  add_slab(1, 2, glass());
  stage.settings.max_depth = 3;
  const double expected = square(1 - reflectance) / square(2 + 2 / ior);
  for (const auto& [spp, clamp] : {std::pair{32U, 0.0}, {11U, 0.0}, {4U, 0.5}}) {
    stage.settings.clamp = clamp;
    stage.view({.look_from = {0, 0.1, 0.1}, .look_at = {}, .fov = 0.01}, {96, 96}, samples(spp));
    renderer().set_scene(stage);
    View view{stage.cameras[0]};
    view.lights = {PointLight{.position = {0, 4, 0}, .intensity = Rgb::all(pi)}};
    renderer().set_views({&view, 1});
    renderer().render();
    EXPECT_TRUE(within(mean(renderer().image()), expected, spp == 11 ? 0.04 : 0.005)) << spp;
  }
}

TEST_P(Caustics, APointLightIsLikeASmallLampAmongMirrors) { expect_like_a_lamp(mirror(), 1024); }

// At the folds of its caustics the irradiance has no bound, so this takes very many samples.
using FoldedCaustics = Caustics;
LAMBENT_TEST_ON(FoldedCaustics, "cuda");

TEST_P(FoldedCaustics, APointLightIsLikeASmallLampAboveAGlassBall) {
  expect_like_a_lamp(glass(), 16384);
}

}  // namespace
}  // namespace lambent::test
