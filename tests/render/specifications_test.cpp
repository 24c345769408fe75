// What glTF says of cameras, lights and materials, and what Lambent adds for single-sided models.
#include "lambent/image/compare.hpp"
#include "lambent/kernel/integrator/single_ray.hpp"
#include "lambent/kernel/materials/material.hpp"
#include "render/stage.hpp"
#include "render/within.hpp"
#include "support/rendering.hpp"

namespace lambent::test {
namespace {

class Specified : public OnDevice {
 protected:
  Rgb seen_from(Vec3d from, uint32_t spp = 4, Vec3d at = {}) {
    stage.view({.look_from = from, .look_at = at, .fov = 0.01}, {4, 4}, samples(spp));
    return mean(render(stage));
  }
  std::vector<float> layer(Aov aov) { return renderer().picture().find(aov)->values; }

  /// Its faces look inwards.
  void single_sided_room(float side, float albedo) {
    Mesh room =
        make_box(Vec3::all(side), stage.add({.color = {Rgb::all(albedo)}, .double_sided = false}));
    for (Triangle& triangle : room.triangles) std::swap(triangle[1], triangle[2]);
    stage.place(room);
  }

  Stage stage;
};
LAMBENT_TEST_ON_EVERY_DEVICE(Specified);

TEST_P(Specified, ClippingPlanesAreFlatAndCutColourAlphaAndDepth) {
  for (const float depth : {1.0f, 2.0f, 3.0f}) stage.sheet(-depth, 100, lamp(depth));
  stage.environment = even_sky(7);
  stage.settings.aov = {Aov::depth, Aov::albedo};
  struct Cut {
    double near, far, seen;
  };
  for (const std::optional<double> height : {std::optional<double>{}, std::optional(2.0)}) {
    for (const auto [near, far, seen] : {Cut{0.99, 1.01, 1}, Cut{1.01, 9, 2}, Cut{2.01, 2.99, 0}}) {
      stage.view({.look_at = {0, -1, 0},
                  .fov = 90,
                  .orthographic_height = height,
                  .clip_near = near,
                  .clip_far = far},
                 {8, 8}, 4);
      EXPECT_TRUE(within(mean(render(stage)), seen > 0 ? seen : 7, 1e-6)) << near;
      EXPECT_THAT(layer(Aov::depth),
                  testing::Each(testing::FloatNear(static_cast<float>(seen), 1e-4f)));
      EXPECT_EQ(renderer().alpha().pixels()[0], seen > 0 ? 1 : 0);
    }
  }
}

TEST_P(Specified, WhatIsClippedAwayStillShadesAndLights) {
  stage.sheet(0, 0.01f, matte(1));
  stage.sheet(1, 1e3f, lamp(1));
  stage.view({.look_from = {0, 2, 0}, .look_at = {}, .fov = 0.01, .clip_near = 1.5}, {4, 4},
             samples(256));
  EXPECT_TRUE(within(mean(render(stage)), 1, 0.01));
}

TEST_P(Specified, ALightFadesToNothingAtItsRange) {
  stage.sheet(0, 1, matte(1));
  for (const float range : {1.0f, 2.0f, 4.0f}) {
    stage.point_lights = {{.position = {0, 2, 0}, .intensity = Rgb::all(4 * pi), .range = range}};
    EXPECT_NEAR(seen_from({0, 1, 1}).x, max(1 - std::pow(2 / range, 4), 0.0), 1e-4) << range;
  }
}

TEST_P(Specified, AClearcoatDimsEmissionByItsFresnelTerm) {
  Material coated = lamp(1);
  coated.surface = MetallicRoughness{.metallic = {0}, .specular = {0}, .clearcoat = {{0.5f}}};
  stage.sheet(0, 1e3f, coated);
  for (const double cosine : {1.0, 0.5, 0.1}) {
    const double fresnel = 0.04 + 0.96 * std::pow(1 - cosine, 5);
    EXPECT_TRUE(
        within(seen_from({std::sqrt(1 - square(cosine)), cosine, 0}), 1 - 0.5 * fresnel, 1e-3));
  }
  // The light that it gives is dimmed too. Over the hemisphere, Schlick's weight averages 1 / 21.
  stage = {};
  stage.sheet(0, 0.01f, matte(1));
  stage.sheet(1, 100, coated);
  stage.settings.max_depth = 1;
  EXPECT_TRUE(within(seen_from({0, 0.5, 0.5}, 1024), 1 - 0.5 * (0.04 + 0.96 / 21), 0.004));
}

TEST_P(Specified, DiffuseTransmissionDoesNotRefract) {
  MetallicRoughness wax{
      .metallic = {0}, .specular = {0}, .thin_walled = false, .diffuse_transmission = {{1}}};
  stage.box({100, 2, 100}, white(wax));
  stage.sheet(0.99f, 90, lamp(1));
  EXPECT_TRUE(within(seen_from({0, 3, 1}, 256, {0, 1, 0}), 1, 0.01));

  // Where some of the light does refract, the whole still returns all that it gets.
  wax.transmission = {0.5f};
  wax.roughness = {0.3f};
  stage = {};
  stage.environment = even_sky(1);
  stage.sphere({}, 1, white(wax));
  EXPECT_TRUE(within(seen_from({0, 0, 4}, 1024), 1, 0.01));
}

TEST_P(Specified, MoreMediaThanAByteCanNumberStillNest) {
  stage.environment = even_sky(1);
  for (int i = 0; i < 300; ++i) stage.sphere({100.0 + 3 * i, 0, 0}, 1, white(Dielectric{}));
  double depth = 0;
  for (int i = 1; i <= 8; ++i) {
    const auto absorption = static_cast<float>(0.01 * i);
    stage.sphere({}, static_cast<float>(i),
                 {.surface = Dielectric{{0}, 1},
                  .color = {Rgb::all(1)},
                  .interior = {Rgb::all(absorption)}});
    depth += 2 * absorption;
  }
  EXPECT_TRUE(within(seen_from({0, 0, 20}, 64), std::exp(-depth), 0.02));
}

TEST_P(Specified, ACutawayLightsARoomAsIfItsNearWallsWereGone) {
  const auto picture = [&] {
    stage.environment = even_sky(1);
    stage.environment->shadow_rays = true;
    stage.sphere({0, -0.6, 0}, 0.4f, matte(0.5f));
    stage.view({.look_from = {4, 4, 4}, .look_at = {}, .fov = 8}, {8, 8}, samples(256));
    return mean(render(stage));
  };
  stage.sheet(-1, 2, matte(0.7f));
  stage.quad({-1, 0, 0}, {0, 2, 0}, {0, 0, 2}, matte(0.7f));
  stage.quad({0, 0, -1}, {2, 0, 0}, {0, 2, 0}, matte(0.7f));
  const Rgb three_walls = picture();
  for (const bool cutaway : {false, true}) {
    stage = {};
    stage.settings.cutaway = cutaway;
    single_sided_room(2, 0.7f);
    EXPECT_TRUE(within(picture(), cutaway ? three_walls.x : 0, 0.01)) << cutaway;
  }
}

TEST_P(Specified, ACutawayTakesAwayLampsButNotTheirLight) {
  stage.settings.cutaway = true;
  stage.settings.max_depth = 1;
  stage.sheet(0, 0.01f, matte(1));
  Material ceiling = lamp(0.25f);
  ceiling.double_sided = false;
  stage.quad({0, 1, 0}, {60, 0, 0}, {0, 0, 60}, ceiling);
  stage.distant_lights = {{.irradiance = Rgb::all(pi)}};
  stage.settings.light_picking = LightPicking::power;
  EXPECT_TRUE(within(seen_from({0, 2, 0.5}, 65536), 1.25, 0.02));
}

TEST_P(Specified, ACutawayGoesOnBehindAPane) {
  stage.settings.cutaway = true;
  stage.settings.max_depth = 2;
  stage.distant_lights = {{.irradiance = Rgb::all(pi)}};
  single_sided_room(4, 1);
  stage.quad({0, 4, 0}, {0.1f, 0, 0}, {0, 0, -0.1f}, white(Dielectric{{0}, 1.5f, true}));
  EXPECT_TRUE(within(seen_from({0, 5, 0}, 256, {0.2, -2, 0}), 0.96, 0.005));
}

TEST_P(Specified, ACutawayKeepsShadowsAndLeavesARoomShutFromInside) {
  stage.settings.cutaway = true;
  stage.settings.max_depth = 1;
  stage.distant_lights = {{.irradiance = Rgb::all(pi)}};
  single_sided_room(4, 1);
  // The camera is below this block, so the sun's light enters it by a face that the camera culls.
  stage.place(make_box(Vec3::all(0.5f), stage.add({.double_sided = false})),
              Transform::translation({1, 0, 0}));
  EXPECT_TRUE(within(seen_from({0, 5, 5}, 4, {-1, -2, 0}), 1, 1e-4));
  EXPECT_TRUE(within(seen_from({0, 5, 5}, 4, {1, -2, 0}), 0, 0));
  EXPECT_TRUE(within(seen_from({0, 1, 1}, 4, {-1, -2, 0}), 0, 0));
}

TEST_P(Specified, DepthTakesAFaintSurfaceOnlyWhereThereIsNoOther) {
  stage.settings.aov = {Aov::depth, Aov::material_id};
  const auto veil = [&](float height, float opacity) {
    stage.sheet(height, 10, {.alpha_mode = AlphaMode::blend, .opacity = {opacity}});
  };
  const auto expect_labels = [&](float depth, float material) {
    seen_from({0, 5, 0});
    EXPECT_NEAR(layer(Aov::depth)[0], depth, 1e-4);
    EXPECT_EQ(layer(Aov::material_id)[0], material);
  };
  veil(4, 0);
  expect_labels(0, 0);
  veil(3, 0.1f);
  veil(2, 0.498f);
  expect_labels(2, 2);
  veil(1, 0.5f);
  expect_labels(4, 4);
}

TEST(Surface, ThatAKernelLacksIsNeverShadedAsDiffuse) {
  const kernel::Surface coated = kernel::Layered{};
  const auto is_diffuse = []<class Kind>(const Kind&) {
    return std::is_same_v<Kind, kernel::Diffuse>;
  };
  EXPECT_FALSE(coated.visit<kernel::any_surface>(is_diffuse));
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(coated.visit<kernel::feature::plain_gltf>(is_diffuse), "compiled without");
}

TEST_P(Specified, ADenoisersGuidesLookIntoACoatedMirror) {
  stage.sheet(0, 10, white(MetallicRoughness{.roughness = {0}, .clearcoat = {{0.01f}}}));
  stage.sheet(2, 100, {.color = {{0.9f, 0.1f, 0.4f}}});
  seen_from({0, 1, 0.2}, 16);
  const Image albedo = renderer().denoising_guides()[0];
  EXPECT_TRUE(within(mean(albedo), {0.9, 0.1, 0.4}, 0.01));
}

TEST_P(Specified, TexturesKeepSixteenBitsAndFloats) {
  const auto texture = [](TexelDepth depth, Vec4 texel) {
    return Texture{std::make_shared<TextureImage>(
        TextureImage::generate({2, 2}, depth, [&](uint32_t, uint32_t) { return texel; }))};
  };
  // Halfway between two codes of 8 bits, which are 1.7% apart in linear light.
  const float code = 128.5f / 255;
  stage.sheet(0, 1,
              {.color = {Rgb::all(1), texture(TexelDepth::bits16, {code, code, code, 1})},
               .emission = {Rgb::all(1), texture(TexelDepth::floats, {4096, 4096, 4096, 1})}});
  stage.settings.aov = {Aov::albedo};
  EXPECT_TRUE(within(seen_from({0, 1, 1}), 4096, 1e-5));
  EXPECT_NEAR(layer(Aov::albedo)[0], std::pow((code + 0.055) / 1.055, 2.4), 1e-4);
}

TEST_P(Specified, TheSpheresOfACloudHaveTheirOwnColoursInEveryCopy) {
  // So many that the copies share a BLAS.
  Mesh cloud{.material = stage.add(matte(1)), .point_radius = 0.25f};
  for (uint32_t i = 0; i < 400 * 400; ++i) {
    cloud.positions.push_back(
        {static_cast<float>(i % 400), 0, std::floor(static_cast<float>(i) / 400)});
    cloud.colors.push_back({static_cast<float>(i % 400) / 400, 0, 0, 1});
  }
  stage.place(cloud);
  for (const double x : {1000, 2000}) {
    stage.instances.push_back(
        {.transform = Transform::translation({x, 0, 0}) * Transform::scaling(Vec3d::all(2))});
  }
  stage.settings.aov = {Aov::albedo, Aov::depth};
  for (const auto& [x, radius] : {std::pair(100.0, 0.25), std::pair(2200.0, 0.5)}) {
    seen_from({x, 3, 14}, 4, {x, 0, 10});
    EXPECT_NEAR(layer(Aov::albedo)[0], 0.25, 1e-6);
    EXPECT_NEAR(layer(Aov::depth)[0], 5 - radius, 1e-3);
  }
}

}  // namespace
}  // namespace lambent::test
