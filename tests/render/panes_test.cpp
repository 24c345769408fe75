// Light through smooth, thin glass.
#include "lambent/image/compare.hpp"
#include "render/stage.hpp"
#include "render/within.hpp"
#include "support/rendering.hpp"

namespace lambent::test {
namespace {

constexpr Vec3d pane_tint{0.9, 0.6, 0.3};

Material tinted_pane(const Surface& surface = Dielectric{{0}, 1.5f, true}) {
  return {.surface = surface, .color = {to_float(pane_tint)}};
}

/// By Fresnel's equations, in the form with angles.
double share_passing(double angle) {
  if (angle == 0) return 0.96;
  const double inside = std::asin(std::sin(angle) / 1.5);
  return 1 - (square(std::sin(angle - inside) / std::sin(angle + inside)) +
              square(std::tan(angle - inside) / std::tan(angle + inside))) /
                 2;
}

class Panes : public OnDevice {
 protected:
  /// The direct light on a white speck at the origin, as radiance.
  Rgb on_the_floor(uint32_t spp = 4) {
    Stage seen = stage;
    seen.sheet(0, 0.01f, matte(1));
    seen.view({.look_from = {0, 0.5, 0.5}, .look_at = {}, .fov = 0.01}, {4, 4}, samples(spp));
    seen.settings.max_depth = 1;
    return mean(render(seen));
  }

  Stage stage;
};
LAMBENT_TEST_ON_EVERY_DEVICE(Panes);

TEST_P(Panes, PassTheSunByFresnelsEquations) {
  const MetallicRoughness clear{.metallic = {0}, .roughness = {0}, .transmission = {1}};
  for (const Material& pane : {tinted_pane(), tinted_pane(clear)}) {
    for (const double angle : {0.0, radians(50), radians(80)}) {
      stage = {};
      stage.sheet(1, 100, pane);
      stage.distant_lights = {
          {.direction = {std::sin(angle), -std::cos(angle), 0}, .irradiance = Rgb::all(pi)}};
      EXPECT_TRUE(
          within(on_the_floor(), pane_tint * (share_passing(angle) * std::cos(angle)), 1e-3));
    }
  }
}

TEST_P(Panes, PassPointAndSpotLights) {
  stage.sheet(1, 100, tinted_pane());
  for (const std::optional<Spot> spot : {std::optional<Spot>{}, std::optional(Spot{})}) {
    stage.point_lights = {{.position = {0, 2, 0}, .intensity = Rgb::all(4 * pi), .spot = spot}};
    EXPECT_TRUE(within(on_the_floor(), pane_tint * 0.96, 1e-3));
  }
}

TEST_P(Panes, AMixedMaterialPassesItsShareOfGlass) {
  Material pane =
      tinted_pane(MetallicRoughness{.metallic = {0.25f}, .roughness = {0}, .transmission = {0.5f}});
  pane.alpha_mode = AlphaMode::blend;
  pane.opacity = {0.8f};
  stage.sheet(1, 100, pane);
  stage.distant_lights = {{.irradiance = Rgb::all(pi)}};
  EXPECT_TRUE(
      within(on_the_floor(), Vec3d::all(0.2) + pane_tint * (0.8 * 0.75 * 0.5 * 0.96), 1e-3));
}

TEST_P(Panes, MoreThanATraversalCollectsAreAllCounted) {
  for (int i = 0; i < 50; ++i) {
    stage.sheet(1 + 0.01f * static_cast<float>(i), 10, white(Dielectric{{0}, 1.5f, true}));
  }
  stage.distant_lights = {{.irradiance = Rgb::all(pi)}};
  EXPECT_TRUE(within(on_the_floor(), std::pow(0.96, 50), 1e-3));
  stage.distant_lights.clear();
  stage.quad({0, 2, 0}, {0.02f, 0, 0}, {0, 0, 0.02f}, lamp(pi * 1e4f));
  EXPECT_TRUE(within(on_the_floor(), std::pow(0.96, 50), 2e-3));
}

// Shadow rays and bounces each find a good part of such light, so a wrong MIS weight would show.
TEST_P(Panes, WideLightsAreCountedOnce) {
  const auto through_cone = [](double half_angle) {
    double sum = 0;
    for (int i = 0; i < 1000; ++i) {
      const double angle = half_angle * (i + 0.5) / 1000;
      sum += square(share_passing(angle)) * std::sin(2 * angle) * half_angle / 1000;
    }
    return pane_tint * pane_tint * sum;
  };
  stage.sheet(0.7f, 1e4f, tinted_pane());
  stage.sheet(0.9f, 1e4f, tinted_pane());
  const Stage panes = stage;

  for (const LightPicking picking : {LightPicking::power, LightPicking::tree}) {
    stage = panes;
    stage.sphere({0, 4, 0}, 2, lamp(1));
    stage.sphere({0, -4, 0}, 1, lamp(1));
    stage.settings.light_picking = picking;
    EXPECT_TRUE(within(on_the_floor(2048), through_cone(radians(30)), 0.01));
  }
  stage = panes;
  stage.distant_lights = {{.irradiance = Rgb::all(pi / 4), .diameter = 60}};
  EXPECT_TRUE(within(on_the_floor(2048), through_cone(radians(30)), 0.01));
  for (const bool shadow_rays : {true, false}) {
    stage = panes;
    stage.environment = even_sky(1);
    stage.environment->shadow_rays = shadow_rays;
    EXPECT_TRUE(within(on_the_floor(2048), through_cone(radians(90)), 0.01));
  }
}

TEST_P(Panes, AWindowAtMostDoublesARoomsNoise) {
  // The fourth wall is open above a sill.
  stage.sheet(0, 4, matte(0.6f));
  stage.sheet(3, 4, matte(0.6f));
  for (const float x : {-2.0f, 2.0f}) stage.quad({x, 1.5f, 0}, {0, 3, 0}, {0, 0, 4}, matte(0.6f));
  stage.quad({0, 1.5f, -2}, {4, 0, 0}, {0, 3, 0}, matte(0.6f));
  stage.quad({0, 1, 2}, {4, 0, 0}, {0, 2, 0}, matte(0.6f));
  stage.environment = Environment{Sky{.sun_azimuth = 10}};
  stage.view({.look_from = {0, 1.5, 1.8}, .look_at = {0, 1, -2}, .fov = 70}, {24, 24}, 32);
  const auto noise = [&] {
    stage.settings.seed = 1;
    const Image one = render(stage);
    stage.settings.seed = 2;
    return square(compare(render(stage), one).rmse / luminance(mean(one)));
  };
  const double open = noise();
  stage.quad({0, 2.5f, 2}, {4, 0, 0}, {0, 1, 0}, white(Dielectric{{0}, 1.5f, true}));
  EXPECT_LT(noise(), 2 * open);
}

TEST_P(Panes, CastOnlyTheirOwnShadowOnTheCatcher) {
  stage.sheet(1, 2, {.surface = Dielectric{{0}, 1.5f, true}, .color = {Rgb::all(0.5f)}});
  stage.distant_lights = {{}};
  stage.view({.look_from = {0, 0.5, 0.5}, .look_at = {}, .fov = 1}, {4, 4}, samples(512));
  stage.settings.transparent = stage.settings.shadow_catcher = true;
  stage.settings.ground_height = 0;
  render(stage);
  EXPECT_THAT(renderer().alpha().pixels()[5], testing::FloatNear(1 - 0.5f * 0.96f, 0.01f));
}

}  // namespace
}  // namespace lambent::test
