// Scenes whose pictures are known from physics or geometry.
#include <numbers>

#include "lambent/image/compare.hpp"
#include "render/matching.hpp"
#include "render/stage.hpp"
#include "render/within.hpp"
#include "support/rendering.hpp"

namespace lambent::test {
namespace {

class ClosedForm : public OnDevice {
 protected:
  /// The radiance that arrives along one line of sight.
  Rgb radiance(Vec3d from, Vec3d at = {}) {
    stage.view({.look_from = from, .look_at = at, .fov = 0.01}, {4, 4}, samples(4096));
    return mean(render(stage));
  }

  /// Looks at the origin from beneath anything at height 1.
  Rgb floor_radiance() { return radiance({0, 0.5, 0.5}); }

  /// A ball that fills the picture, under a sky of 1.
  Rgb furnace(const Material& material) {
    stage = {};
    stage.environment = even_sky(1);
    stage.sphere({}, 1, material);
    stage.view({.look_from = {0, 0, 4}, .look_at = {}, .fov = 20}, {8, 8}, samples(1024));
    return mean(render(stage));
  }

  Stage stage;
};
LAMBENT_TEST_ON_EVERY_DEVICE(ClosedForm);

TEST_P(ClosedForm, DiffuseFurnaceShowsTheAlbedo) {
  EXPECT_TRUE(within(furnace({.color = {{0.2f, 0.5f, 1}}}), {0.2, 0.5, 1}, 1e-3));
}

TEST_P(ClosedForm, WhiteMetalVanishesInAFurnace) {
  for (const float roughness : {0.0f, 0.2f, 0.6f, 1.0f}) {
    EXPECT_TRUE(within(furnace(white(Conductor{{roughness}})), 1, 0.01)) << roughness;
  }
}

TEST_P(ClosedForm, GlassVanishesInAFurnace) {
  for (const bool thin_walled : {false, true}) {
    for (const float roughness : {0.0f, 0.3f, 0.8f}) {
      EXPECT_TRUE(within(furnace(white(Dielectric{{roughness}, 1.5f, thin_walled})), 1, 0.01))
          << "roughness " << roughness << ", thin " << thin_walled;
    }
  }
}

TEST_P(ClosedForm, WhitePbrVanishesInAFurnace) {
  for (const float roughness : {0.0f, 0.4f, 1.0f}) {
    for (const float metallic : {0.0f, 0.5f, 1.0f}) {
      for (const float transmission : {0.0f, 1.0f}) {
        const MetallicRoughness surface{
            .metallic = {metallic}, .roughness = {roughness}, .transmission = {transmission}};
        EXPECT_TRUE(within(furnace(white(surface)), 1, 0.01))
            << "roughness " << roughness << ", metallic " << metallic << ", transmission "
            << transmission;
      }
    }
  }
}

TEST_P(ClosedForm, GlowingRoomSumsOnePowerOfTheAlbedoForEachBounce) {
  constexpr float albedo = 0.7f;
  stage.box({2, 3, 4}, {.color = {Rgb::all(albedo)}, .emission = {Rgb::all(1)}});
  for (const uint32_t depth : {0, 1, 2, 3, 4, 6, 64}) {
    stage.settings.max_depth = depth;
    const double series = (1 - std::pow(albedo, depth + 1)) / (1 - albedo);
    EXPECT_TRUE(within(radiance({0.1, 0.2, 0.3}), series, 0.005)) << "depth " << depth;
  }
}

TEST_P(ClosedForm, RouletteKeepsThreePathsForEachOnesWorthOfLight) {
  constexpr double albedo = 0.5;
  stage.box({2, 3, 4}, matte(albedo));
  stage.settings.max_depth = 64;
  radiance({0.1, 0.2, 0.3});
  // There is no light to send shadow rays to. The first three rays are always traced.
  const Statistics& found = renderer().statistics();
  EXPECT_NEAR(1.0 * found.rays / found.samples, 3 + 3 * std::pow(albedo, 3) / (1 - albedo), 0.02);
}

TEST_P(ClosedForm, DepthZeroShowsEmittersOnly) {
  stage.sheet(0, 10, matte(0.5f));
  stage.sheet(1, 1, lamp(3));
  stage.settings.max_depth = 0;
  EXPECT_TRUE(within(floor_radiance(), 0, 0));
  EXPECT_TRUE(within(radiance({0, 0.5, 0}, {0, 1, 0}), 3, 0));
}

/// From a point to a parallel square, centred at unit height above it.
double square_form_factor(double side) {
  const double sine = side / std::hypot(side, 2.0);
  return 4 / std::numbers::pi * sine * std::atan(sine);
}

TEST_P(ClosedForm, QuadLightGivesItsFormFactor) {
  for (const float side : {0.01f, 1.0f, 20.0f}) {
    stage = {};
    stage.sheet(0, 10, matte(0.5f));
    stage.sheet(1, side, lamp(3));
    EXPECT_TRUE(within(floor_radiance(), 0.5 * 3 * square_form_factor(side), 0.003)) << side;
  }
}

TEST_P(ClosedForm, SphereLightFollowsTheInverseSquareAndCosineLaws) {
  for (const float radius : {0.001f, 0.5f, 3.5f}) {
    stage = {};
    stage.sheet(0, 10, matte(0.5f));
    stage.sphere({3, 4, 0}, radius, lamp(7));
    EXPECT_TRUE(within(floor_radiance(), 0.5 * 7 * square(radius / 5) * 0.8, 0.003)) << radius;
  }
}

TEST_P(ClosedForm, ThinSlabShadowsAVastFloor) {
  // A ray that started above the slab, a tenth of a millimetre up, would see the sky.
  stage.environment = even_sky(1);
  stage.sheet(0, 2e4, matte(0.5f));
  Material slab = matte(0);
  slab.double_sided = false;
  stage.quad({0, 1e-4f, 0}, {1, 0, 0}, {0, 0, 1}, slab);  // Faces down: the camera looks through.
  EXPECT_LT(max_component(floor_radiance()), 1e-4);
}

TEST_P(ClosedForm, FrostedGlobeShinesFromBothOfItsWalls) {
  // Inside, radiance L = 1 + r L, where the wall reflects r. Outside that makes 1 + (1 - r) L = 2.
  Material globe = white(Dielectric{{0.7f}, 1.5f, true});
  globe.emission = {Rgb::all(1)};
  stage.sphere({}, 1, globe);
  EXPECT_TRUE(within(radiance({0, 0, 4}), 2, 0.02));
}

TEST_P(ClosedForm, RoughDiamondVanishesInAFurnace) {
  stage.environment = even_sky(1);
  stage.sphere({}, 1, white(Dielectric{{1}, 2.42f}));
  stage.settings.max_depth = 1000;
  EXPECT_TRUE(within(radiance({0, 0, 4}), 1, 0.01));
}

TEST_P(ClosedForm, SkyGivesItsIrradianceWithAndWithoutShadowRays) {
  stage.sheet(0, 10, matte(0.5f));
  for (const Gradient sky : {Gradient{{2, 2, 2}, {2, 2, 2}}, Gradient{{3, 0, 1}, {0, 6, 2}}}) {
    for (const bool shadow_rays : {false, true}) {
      stage.environment = {.source = sky, .shadow_rays = shadow_rays};
      // Weighted by the cosine, the mean of y is 2/3: five sixths of the way from bottom to top.
      const Rgb expected = mix(sky.bottom, sky.top, 5.0f / 6) * 0.5f;
      EXPECT_TRUE(within(floor_radiance(), to_double(expected), 0.003)) << shadow_rays;
    }
  }
}

TEST_P(ClosedForm, SunOfOneTexelGivesItsIrradianceInEveryPixel) {
  Image sky({256, 128}, Rgb::all(1));
  sky.at(77, 30) += Rgb::all(1e6f);
  const double step = std::numbers::pi / 128;
  const double polar = 30.5 * step;
  const double irradiance =
      std::numbers::pi + 1e6 * square(step) * std::sin(polar) * std::cos(polar);
  stage.environment = {EnvironmentMap{std::make_shared<Image>(sky)}};
  stage.sheet(0, 10, matte(0.5f));
  stage.view({.look_from = {0, 1, 1}, .look_at = {}}, {16, 16}, samples(1024));
  const Image picture = render(stage);
  for (const Rgb pixel : picture.pixels()) {
    ASSERT_TRUE(within(pixel, 0.5 * irradiance / std::numbers::pi, 0.01));
  }
}

/// Fresnel's sine and tangent laws, for unpolarised light.
double fresnel_reflectance(double angle, double ior) {
  const double refracted = std::asin(std::sin(angle) / ior);
  return (square(std::sin(angle - refracted) / std::sin(angle + refracted)) +
          square(std::tan(angle - refracted) / std::tan(angle + refracted))) /
         2;
}

TEST_P(ClosedForm, SlabReflectsFromBothFaces) {
  stage.environment = even_sky(1);
  stage.box({40, 0.1f, 40}, white(Dielectric{}));
  stage.sheet(-0.1f, 40, matte(0));
  for (const double angle : {radians(1), radians(56), radians(80)}) {
    const double face = fresnel_reflectance(angle, 1.5);
    EXPECT_TRUE(
        within(radiance({0, std::cos(angle), std::sin(angle)}), 2 * face / (1 + face), 0.01))
        << degrees(angle);
  }
}

TEST_P(ClosedForm, SlabAbsorbsAsBeerAndLambertSay) {
  Material glass = white(Dielectric{});
  glass.interior.absorption = {0, 1, 4};
  stage.box({40, 0.5f, 40}, glass);
  stage.sheet(-1, 40, lamp(1));
  const auto transmitted = [](double absorption) {
    constexpr double face = 0.04;
    const double crossing = std::exp(-absorption * 0.5);
    return square(1 - face) * crossing / (1 - square(face * crossing));
  };
  EXPECT_TRUE(within(radiance({0, 2, 0}), {transmitted(0), transmitted(1), transmitted(4)}, 0.003));
}

TEST_P(ClosedForm, AlphaLetsTheSameShareThroughForCameraAndShadows) {
  struct Case {
    AlphaMode mode;
    float opacity;
    double passing;
  };
  for (const auto [mode, opacity, passing] :
       {Case{AlphaMode::blend, 0.3f, 0.7}, Case{AlphaMode::mask, 0.49f, 1},
        Case{AlphaMode::mask, 0.5f, 0}, Case{AlphaMode::opaque, 0, 0}}) {
    stage = {};
    stage.sheet(0, 10, matte(0.5f));
    stage.sheet(0.7f, 10, {.color = {Rgb{}}, .alpha_mode = mode, .opacity = {opacity}});
    stage.sheet(1, 1, lamp(1));
    EXPECT_TRUE(within(radiance({0.1, 0.5, 0.2}, {0.1, 1, 0.2}), passing, 0.01)) << opacity;
    EXPECT_TRUE(within(floor_radiance(), 0.5 * square_form_factor(1) * passing, 0.01)) << opacity;
  }
}

TEST_P(ClosedForm, MaskTextureCutsAHole) {
  Bitmap left_half({2, 1}, {255, 255, 255, 255});
  left_half.at(1, 0).a = 0;
  const Texture mask{.bitmap = std::make_shared<TextureImage>(left_half),
                     .filter = TextureFilter::nearest,
                     .channel = Channel::alpha};
  stage.sheet(0, 10, matte(0.5f));
  stage.sheet(0.7f, 10, {.color = {Rgb{}}, .alpha_mode = AlphaMode::mask, .opacity = {1, mask}});
  stage.sheet(1, 1, lamp(1));
  EXPECT_TRUE(within(radiance({-0.2, 0.5, 0}, {-0.2, 1, 0}), 0, 0));
  EXPECT_TRUE(within(radiance({0.2, 0.5, 0}, {0.2, 1, 0}), 1, 0));
  EXPECT_TRUE(within(floor_radiance(), 0.5 * square_form_factor(1) / 2, 0.01));
}

TEST_P(ClosedForm, BackOfASingleSidedLampIsUnseenAndDark) {
  Material facing_up = lamp(5);
  facing_up.double_sided = false;
  stage.environment = even_sky(1);
  stage.sheet(0, 10, matte(0.5f));
  stage.sheet(1, 2, facing_up);
  EXPECT_TRUE(within(radiance({0, 2, 0}), 5, 0));
  EXPECT_TRUE(within(radiance({0, 0.5, 0}, {0, 1, 0}), 1, 0));
  EXPECT_TRUE(within(floor_radiance(), 0.5 * (1 - square_form_factor(2)), 0.005));
}

TEST_P(ClosedForm, PinholeProjectsByTheVerticalFieldOfView) {
  // At distance 4 the picture is 8 high, so a unit is two pixels.
  stage.quad({3, 1.5f, -4}, {2, 0, 0}, {0, 1, 0}, lamp(1));
  stage.view({.fov = 90}, {32, 16}, 64);
  Image expected({32, 16});
  for (uint32_t y = 4; y < 6; ++y) {
    for (uint32_t x = 20; x < 24; ++x) expected.at(x, y) = Rgb::all(1);
  }
  EXPECT_LT(compare(render(stage), expected).rmse, 1e-3);
}

TEST_P(ClosedForm, ThinLensBlursToTheCircleOfConfusion) {
  constexpr double focus = 4;
  constexpr double aperture = 4;
  constexpr double pixels_per_unit = 4;  // In the plane of focus.
  for (const float distance : {2.0f, 4.0f, 8.0f}) {
    stage = {};
    stage.quad({0, 0, -distance}, {distance / 4, 0, 0}, {0, distance / 4, 0}, lamp(1));
    stage.view({.fov = 90, .aperture = aperture, .focus_distance = focus}, {32, 32}, samples(256));
    const Image picture = render(stage);
    double light = 0;
    double moment = 0;
    for (uint32_t y = 0; y < 32; ++y) {
      for (uint32_t x = 0; x < 32; ++x) {
        light += picture.at(x, y).x;
        moment += picture.at(x, y).x * (square(x - 15.5) + square(y - 15.5));
      }
    }
    // Mean squared radii add: the lamp's 4x4 pixels, the disk, and if blurred the pixel grid's.
    const double radius = aperture / 2 * std::abs(distance - focus) / distance * pixels_per_unit;
    const double expected = (16 + (radius > 0 ? 1 : -1)) / 6.0 + square(radius) / 2;
    EXPECT_NEAR(light, 16, 0.16) << distance;
    EXPECT_NEAR(moment / light, expected, 0.02 * expected) << distance;
  }
}

TEST_P(ClosedForm, EnvironmentMapShowsEachLabelAlongItsAxis) {
  constexpr std::array<Vec3d, 6> axes{
      {{0, 0, 1}, {-1, 0, 0}, {0, 0, -1}, {1, 0, 0}, {0, 1, 0}, {0, -1, 0}}};
  const auto label = [](Vec3d axis) { return axis + Vec3d::all(2); };
  Image map({16, 8});
  for (uint32_t x = 0; x < 16; ++x) {
    for (uint32_t y = 0; y < 8; ++y) map.at(x, y) = to_float(label(axes[(x + 2) / 4 % 4]));
    map.at(x, 0) = to_float(label(axes[4]));
    map.at(x, 7) = to_float(label(axes[5]));
  }
  stage.environment = {EnvironmentMap{std::make_shared<Image>(map)}};
  for (const Vec3d axis : axes) EXPECT_TRUE(within(radiance({}, axis), label(axis), 1e-5));

  stage.environment->rotation = 90;
  stage.environment->strength = 3;
  EXPECT_TRUE(within(radiance({}, {-1, 0, 0}), label({0, 0, -1}) * 3, 1e-5));
}

TEST_P(ClosedForm, ClayIsOpaqueGreyAndLeavesLampsAlone) {
  Material ghost = white(Dielectric{});
  ghost.alpha_mode = AlphaMode::blend;
  ghost.opacity = {0.2f};
  stage.sheet(0, 10, ghost);
  stage.sheet(1, 1, lamp(3));
  stage.settings.clay = true;
  EXPECT_TRUE(within(floor_radiance(), 0.6 * 3 * square_form_factor(1), 0.003));
}

TEST_P(ClosedForm, ClosedBoxLitFromOutsideIsBlack) {
  stage.environment = {.source = even_sky(1).source, .shadow_rays = true};
  stage.box({2, 2, 2}, matte(0.9f));
  stage.instances[0].transform = Transform::rotation({1, 2, 3}, 40);
  stage.sphere({0, 4, 0}, 2, lamp(1));
  stage.view({.fov = 120}, {32, 32}, samples(32));
  EXPECT_LT(max_component(mean(render(stage))), 1e-5);
}

TEST_P(ClosedForm, ConstantDoesNotDriftOverManySamples) {
  stage.environment = even_sky(0.7f);
  stage.view({}, {1, 1}, on_gpu() ? 100'000'000 : 1 << 22);
  EXPECT_TRUE(within(render(stage).at(0, 0), 0.7, 1e-6));
}

using Invariance = OnDevice;
LAMBENT_TEST_ON_EVERY_DEVICE(Invariance);

Scene moved(Scene scene, double scale, Vec3d offset) {
  const Transform move = Transform::translation(offset) * Transform::scaling(Vec3d::all(scale));
  for (Instance& instance : scene.instances) instance.transform = move * instance.transform;
  for (Sphere& sphere : scene.spheres) {
    sphere.centre = move.point(sphere.centre);
    sphere.radius *= static_cast<float>(scale);
  }
  scene.cameras[0].look_from = move.point(scene.cameras[0].look_from);
  scene.cameras[0].look_at = move.point(scene.cameras[0].look_at);
  return scene;
}

TEST_P(Invariance, UnitsAndPositionDoNotShow) {
  Stage stage{example_scene("cornell", {24, 24}, samples(64))};
  stage.sphere({0.33, 0.8, 0.38}, 0.2f, white(Dielectric{}));
  stage.sphere({-0.5, 0.2, 0.5}, 0.2f, matte(0.8f));
  const Image original = render(stage);
  Scene reseeded = stage;
  reseeded.settings.seed = 1;
  const double noise = compare(render(reseeded), original).relative_mse;

  // The random numbers are the same, so only paths that rounding diverts may differ.
  for (const Scene& scene :
       {moved(stage, 1e-3, {}), moved(stage, 1e3, {}), moved(stage, 1, {1e4, -1e4, 1e4})}) {
    const Difference difference = compare(render(scene), original);
    EXPECT_LT(difference.relative_mse, noise / 10) << scene.cameras[0].look_from.z;
    EXPECT_NEAR(difference.mean_ratio, 1, 1e-3) << scene.cameras[0].look_from.z;
  }
}

Mesh transformed(Mesh mesh, const Transform& transform) {
  const Transform inverse = transform.inverse();  // Its transpose maps normals.
  for (Vec3& position : mesh.positions) position = to_float(transform.point(to_double(position)));
  for (Vec3& normal : mesh.normals) {
    const Vec3d n = to_double(normal);
    normal = to_float({dot(inverse.x_axis, n), dot(inverse.y_axis, n), dot(inverse.z_axis, n)});
  }
  if (transform.determinant() < 0) {
    for (Triangle& triangle : mesh.triangles) std::swap(triangle[0], triangle[1]);
  }
  return mesh;
}

TEST_P(Invariance, InstancesShadeAsMeshesTransformedByHand) {
  const Material glowing{.color = {Rgb::all(0.5f)}, .emission = {{3, 2, 1}}, .double_sided = false};
  const Transform turn = Transform::rotation({1, 2, 3}, 50);
  const std::array transforms{
      Transform::translation({-1.1, 1, 0}) * turn * Transform::scaling(Vec3d::all(0.9)),
      Transform::translation({1.1, 1, 0}) * turn * Transform::scaling({-1.3, 0.6, 1})};
  for (const auto& [name, material] :
       {std::pair{"glowing", glowing}, std::pair{"glass", white(Dielectric{})}}) {
    Stage by_hand;
    by_hand.environment = {Gradient{{0, 0, 0}, {1, 1, 1}}};
    by_hand.sheet(0, 8, matte(0.7f));
    by_hand.view({.look_from = {0, 2, 5}, .look_at = {0, 0.7, 0}}, {24, 16}, samples(512));
    Mesh mesh = make_box({1, 1, 1}, by_hand.add(material));
    // Diagonals keep equal lengths under these transforms, so they blend alike in either space.
    mesh.normals = mesh.positions;
    Stage instanced = by_hand;
    for (const Transform& transform : transforms) {
      by_hand.place(transformed(mesh, transform));
      instanced.instances.push_back({.mesh = 1, .transform = transform});
    }
    // Triangles without area make the mesh too large to copy, and must change nothing else.
    mesh.triangles.resize(bake::default_copy_budget + 1, {0, 0, 1});
    instanced.meshes.push_back(mesh);
    ASSERT_EQ(bake::bake_geometry(instanced).arrays.instances.size(), 2U);

    const Reference reference = Reference::render(renderer(), by_hand);
    EXPECT_TRUE(matches(render_runs(renderer(), instanced), reference, name));
  }
}

}  // namespace
}  // namespace lambent::test
